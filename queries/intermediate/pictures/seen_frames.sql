-- One row per frame that stands for a clip's look: all of a decoded clip, and the samples of a screened one.
-- Key: clip_id, frame_index.
create view seen_frames as
from picture_frames
union all by name
from sampled_frames semi join (from clips where state = 'screened') using (clip_id)
