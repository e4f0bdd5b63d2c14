-- One row per decoded camera frame. Key: dataset, episode_index, camera, frame_index.
create view frame_metrics as
select
    dataset,
    episode_index,
    camera,
    video_path,
    frame_index,
    timestamp_ns,
    timestamp_ns / 1e9 as timestamp_s,
    mean_gray,
    black_ratio,
    bright_ratio,
    lap_var,
    tenengrad,
    mad,
    changed_ratio,
    gray_step,
    frame_end_ns,
    is_surplus,
    clip_id
from stored_frames
