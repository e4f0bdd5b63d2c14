-- One row per episode and gripper that opens where it closes in most takes of the task. Key: dataset, episode_index, dimension.
--
-- Its first and its last move are both reversed. An operator who now and then starts with a closed gripper leaves takes in
-- which only one is, so nearly all takes must be wholly one way or the other.
/*
[settings]
min_agreeing_share = { default = 0.9, max = 1, help = "Share of the task's takes that must be wholly usual or wholly reversed." }
*/
create table gripper_polarities as
with moves as (
    select
        robot, dataset, episode_index, tasks, dimension,
        [arg_min(direction, start_frame), arg_max(direction, start_frame)] as ends
    from gripper_events
    join episodes using (dataset, episode_index)
    join contract using (dataset, dimension)
    where role = 'gripper' and is_piece is not true
    group by robot, dataset, episode_index, tasks, dimension
),

compared as (
    select *, mode(ends order by dataset, episode_index) over (partition by robot, tasks, dimension) as usual,
        ends[1] <> usual[1] and ends[2] <> usual[2] as is_reversed
    from moves
)

select robot, dataset, episode_index, dimension, format('{} opens where it closes in the others', dimension) as difference
from compared
window of_task as (partition by robot, tasks, dimension)
-- A single move the other way is a take that puts down what the others pick up.
qualify is_reversed and usual[1] <> usual[2] and count(*) filter (ends = usual) over of_task >= batches.min_episodes(dataset)
    and avg((is_reversed or ends = usual)::int) over of_task >= gripper_polarities.min_agreeing_share(dataset)
