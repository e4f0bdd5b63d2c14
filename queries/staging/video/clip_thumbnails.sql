-- One row per clip: gray thumbnails, 24 square, of its start, its end and what stays still. Key: clip_id.
create view clip_thumbnails as
select
    clip_id,
    arg_min(thumbnail, frame_index) as first_thumbnail,
    arg_max(thumbnail, frame_index) as last_thumbnail,
    arg_min(still_thumbnail, frame_index) as still_thumbnail,
    arg_min(rotation, frame_index) as rotation
from stored_frames
where thumbnail is not null
group by clip_id
