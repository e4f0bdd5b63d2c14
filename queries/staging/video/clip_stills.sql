-- One row per clip: a square gray thumbnail of what stays still in it, and its video's rotation tag. Key: clip_id.
create view clip_stills as
select clip_id, arg_min(still_thumbnail, frame_index) as still_thumbnail, arg_min(rotation, frame_index) as rotation
from thumbnails
where rotation is not null
group by clip_id
