-- One row per episode and arm, with its speed at each row. Key: dataset, episode_index, arm.
-- `brisk_speed` is the yardstick of motion: what the dataset's busier arm usually reaches, as a step a row.
create view episode_arms as
select dataset, episode_index, rows, fps, unnest(arms).arm as arm, unnest(speeds) as speed, brisk_speed
from episode_signals
join arm_norms using (dataset)
