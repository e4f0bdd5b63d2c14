-- One row per episode and arm, with its speed at each row. Key: dataset, episode_index, arm.
-- `brisk_speed` is the yardstick of motion: what the dataset's busier arm usually reaches, as a step a row, in the episode's units.
create view episode_arms as
select dataset, episode_index, rows, fps, unnest(arms).arm as arm, unnest(speeds) as speed, brisk_speed * coalesce(factor, 1) as brisk_speed
from episode_signals
join arm_norms using (dataset)
left join (select dataset, episode_index, min(factor) as factor from episode_scales where is_in_other_units and side = 'state' group by all) using (dataset, episode_index)
