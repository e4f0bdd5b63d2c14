-- One row per frame that picture rules judge: a discarded take after the last row is left out.
-- Key: clip_id, frame_index.
create view picture_frames as
from frame_metrics
where not is_surplus
