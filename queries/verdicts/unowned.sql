-- The rows of `frames` that lie in no stretch of `owners`. Both name tables.
create macro unowned(frames, owners) as table
from query_table(frames) as frame
anti join query_table(owners) as owner
    on (frame.dataset, frame.episode_index, frame.camera) = (owner.dataset, owner.episode_index, owner.camera)
    and frame_index >= start_frame and frame_index < end_frame
