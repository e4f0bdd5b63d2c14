-- One row per key frame: a gripper or finger passing from one side of its range to the other, in rows [start_frame, end_frame).
-- Whether `rises` is opening or closing depends on the robot.
/*
[settings]
min_share = { default = 0.25, help = "Least passage, as a share of the gripper's range." }
min_value_share = { default = 0.02, help = "The same as a share of its values, since the range of an unused gripper is noise." }
*/
create table gripper_events as
select
    dataset,
    episode_index,
    arm,
    dimension,
    row as start_frame,
    end_row as end_frame,
    if(size > 0, 'rises', 'falls') as direction,
    abs(size) / scale as share
from (select dataset, episode_index, unnest(gripper_events, max_depth := 2) from episode_signals)
join dimension_ranges using (dataset, id)
where abs(size) >= gripper_events.min_share(dataset) * scale and abs(size) >= gripper_events.min_value_share(dataset) * greatest(abs(low), abs(high))
order by dataset, episode_index, start_frame, dimension
