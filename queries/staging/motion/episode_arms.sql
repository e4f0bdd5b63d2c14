-- One row per episode and arm, with its speed at each row. Key: dataset, episode_index, arm.
-- `brisk_speed` is the yardstick of motion: what the dataset's busier arm usually reaches, as a step a row.
create view episode_arms as
select listed.* exclude (brisk_speed), arm_norms.brisk_speed
from (select dataset, episode_index, rows, fps, unnest(arms, max_depth := 2) from episode_signals) as listed
join arm_norms using (dataset)
