-- One row per clip: square gray thumbnails of its start and its end. Key: clip_id.
create view clip_ends as
select dataset, camera, clip_id, arg_min(thumbnail, frame_index) as first_thumbnail, arg_max(thumbnail, frame_index) as last_thumbnail
from thumbnails
where thumbnail is not null
group by dataset, camera, clip_id
