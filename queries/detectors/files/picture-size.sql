/*
summary = "Decoded pictures are not of the size that their file or their camera has."
explanation = """
A camera that changed its mode, or clips that were joined without encoding them again. The container states one
size, so only decoding shows it. The official loader reads each frame, and then fails to stack them in a batch.
"""
remedy = "Exclude the episode, or encode its video again at one size."
needs = "pictures"
is_essential = true
*/
with mixed as materialized (
    select dataset, camera
    from picture_frames
    group by dataset, camera
    having min(frame_width) < max(frame_width) or min(frame_height) < max(frame_height)
),

sizes as (
    select
        clip_id,
        frame_width || 'x' || frame_height as size,
        count(*) as frames,
        min(frame_index) as start_frame,
        max(frame_index) + 1 as end_frame
    from picture_frames
    semi join mixed using (dataset, camera)
    where frame_width is not null
    group by clip_id, frame_width, frame_height
),

placed as (
    select dataset, episode_index, camera, path, sizes.*, width || 'x' || height as stated_size
    from sizes
    join clips using (clip_id)
),

-- Embedded pictures have no container to state a size. A whole file of another size is video-format's.
usual as (
    select dataset, camera, first(size order by frames desc, size) as usual_size
    from (select dataset, camera, size, sum(frames) as frames from placed group by all)
    group by dataset, camera
)

select
    dataset,
    episode_index,
    camera,
    path,
    'high' as severity,
    start_frame,
    end_frame,
    frames as bad_frames,
    'stops' as loader_effect,
    format('{} frames of {} are {}; the camera''s others are {}.', frames, path, size, usual_size) as message
from placed
join usual using (dataset, camera)
where size <> usual_size and (
    size is distinct from stated_size
    or exists (select * from placed as other where other.dataset = placed.dataset and other.path = placed.path and other.size <> placed.size)
)
