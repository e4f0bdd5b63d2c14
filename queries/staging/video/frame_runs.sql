-- One row per run of evenly spaced frames in a video file; a healthy file has one. Key: dataset, path, position.
create table frame_runs as
with runs as (
    select
        dataset,
        path,
        record_key as file_key,
        tick_s,
        stored_frames,
        unnest(pts, max_depth := 2)
    from video_files
)

select
    dataset,
    path,
    file_key,
    position,
    least(count, stored_frames - position) as frames,
    first * tick_s as first_s,
    step * tick_s as step_s,
    (first + (frames - 1) * step) * tick_s as last_s
from runs
where position < stored_frames
