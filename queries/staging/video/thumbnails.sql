-- One row per frame of a decoded clip, or else of its samples. A few have thumbnails. Key: clip_id, frame_index.
create view thumbnails as
select dataset, camera, clip_id, frame_index, thumbnail, still_thumbnail, rotation from stored_frames
union all
select dataset, camera, clip_id, frame_index, thumbnail, still_thumbnail, rotation
from sampled_frames
semi join (from clips where state = 'screened') using (clip_id)
