/*
summary = "The take was aborted, or holds no task."
explanation = """
No task fits into a fraction of a second. And where nearly every take of a task works a gripper, one that never does
did not get that far.
"""
remedy = "Exclude the episode."
needs = "nothing"
covers_episode = true

[settings]
max_duration_s = { default = 0.5, help = "A take is aborted up to this duration, if it is also:" }
max_share = { default = 0.1, max = 1, help = "up to this share of the dataset's usual one." }
min_grasp_share = { default = 0.95, max = 1, help = "Share of a task's other takes that must work a gripper." }
min_episodes = { default = 20, help = "Takes of a task that it takes to tell." }
*/
with takes as (
    select
        *,
        quantile_cont(duration_s, 0.75) over (partition by dataset) as usual_s,
        duration_s <= least(empty_take.max_duration_s(dataset), empty_take.max_share(dataset) * usual_s) as is_aborted,
        count(has_grasp) over (partition by dataset, tasks) as grasping,
        count(*) over (partition by dataset, tasks) - 1 as others
    from episodes
    left join (select distinct dataset, episode_index, true as has_grasp from gripper_events) using (dataset, episode_index)
    where length > 0 and is_piece is not true
)

select
    dataset,
    episode_index,
    if(is_aborted, 'aborted', 'no grasp') as variant,
    if(is_aborted, 'high', 'medium') as severity,
    if(
        is_aborted,
        format('It has {} rows; a usual take lasts {:.1f} s.', length, usual_s),
        format('No gripper opens or closes, as one does in {} of the task''s {} other takes.', grasping, others)
    ) as message
from takes
where is_aborted or (
    has_grasp is null and (dataset, episode_index) in (select (dataset, episode_index) from episode_activity where first_moving_row is not null)
    and others + 1 >= empty_take.min_episodes(dataset) and grasping >= empty_take.min_grasp_share(dataset) * others
)
