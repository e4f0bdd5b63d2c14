-- One row per part of an episode that the instruction check asks about. Key: dataset, episode_index, start_frame.
-- An episode whose own task fits best, by the local model, has none.
-- A long episode is cut into at most eight, at a gripper event near each even cut, or else where the arms are slowest.
create table subtasks as
with sized as (
    select dataset, episode_index, length, least(ceil(duration_s / clip_s), 8, length)::int as parts
    from episodes
    join extras using (dataset)
    anti join (from task_scores where margin < 0) using (dataset, episode_index)
    where clip_s is not null and length > 0
),

targets as materialized (
    select dataset, episode_index, (length * unnest(range(1, parts))) // parts as target, length // (3 * parts) as reach
    from sized
),

events as (
    select dataset, episode_index, target, arg_min(end_frame, (abs(end_frame - target), end_frame)) as frame
    from targets
    join gripper_events using (dataset, episode_index)
    where abs(end_frame - target) <= reach
    group by dataset, episode_index, target
),

speeds as (
    select dataset, episode_index, target, target - reach + place - 1 as frame, max(step) as step
    from (
        select dataset, episode_index, target, reach, generate_subscripts(near, 1) as place, unnest(near) as step
        from (select *, speed[target - reach + 1:target + reach + 1] as near from targets join episode_arms using (dataset, episode_index))
    )
    group by all
),

pauses as (
    select dataset, episode_index, target, arg_min(frame, (step, abs(frame - target), frame)) as frame
    from speeds
    group by dataset, episode_index, target
),

starts as (
    select dataset, episode_index, coalesce(events.frame, pauses.frame, target) as start_frame
    from targets
    left join events using (dataset, episode_index, target)
    left join pauses using (dataset, episode_index, target)
    union
    select dataset, episode_index, 0 from sized
)

select dataset, episode_index, start_frame, lead(start_frame, 1, length) over (partition by dataset, episode_index order by start_frame) as end_frame
from starts
join sized using (dataset, episode_index)
order by dataset, episode_index, start_frame
