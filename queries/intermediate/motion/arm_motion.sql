-- One row per row of an episode and arm: the length of the joints' step from the row before.
-- Key: dataset, episode_index, arm, frame_index.
create view arm_motion as
select dataset, episode_index, arm, generate_subscripts(speed, 1) - 1 as frame_index, unnest(speed) as speed, brisk_speed
from episode_arms
