-- One row per episode and task, in a dataset with several: how alike that task's episodes are to it in picture and motion.
-- Key: dataset, episode_index, other_task. Only its own task and those of its five look-alikes have a row.
-- `separation` is how much farther the other task usually is from this task's episodes than their own.
-- Each episode is held against a bounded sample, so the work is linear.
/*
[settings]
max_sample = { default = 128, min = 8, help = "Episodes that each is compared with." }
motion_weight = { default = 0.2, help = "What motion counts beside the picture, since takes of one task differ more in motion." }
*/
create table look_alikes as
with tasked as (
    select dataset, episode_index, array_to_string(tasks, ' Then: ') as task, dense_rank() over (partition by dataset order by task) as task_number
    from episodes
    where regexp_matches(task, '\pL') and is_piece is not true
    qualify min(task) over (partition by dataset) <> max(task) over (partition by dataset)
),

overviews as materialized (
    -- A fixed camera sees most of the scene.
    select dataset, first(camera order by is_fixed desc, camera) as camera from clip_pictures semi join tasked using (dataset) group by dataset
),

pictures as (
    -- How a take begins and ends tells most of its task. Every fifth pixel is enough.
    select dataset, episode_index, centred(ends, level) as view
    from (
        select clip_id, (first_thumbnail || last_thumbnail)[1:-1:5] as ends, list_avg(ends) as level
        from clip_ends
        semi join overviews using (dataset, camera)
    )
    join clip_views using (clip_id)
),

motions as (
    select dataset, episode_index, flatten(list([coalesce(value / scale, 0)::float for value in [rest, q01, q50, q99]] order by id)) as motion
    from dimension_shapes
    join dimension_ranges using (dataset, id)
    semi join tasked using (dataset)
    where side = 'state' and is_smooth
    group by dataset, episode_index
),

signatures as materialized (from tasked left join pictures using (dataset, episode_index) left join motions using (dataset, episode_index)),

sample as materialized (
    from signatures qualify row_number() over (partition by dataset order by hash(episode_index)) <= look_alikes.max_sample(dataset)
),

compared as materialized (
    select
        dataset, own.episode_index, other.episode_index as other_episode, other.task_number,
        unlikeness(own.view, other.view) as by_picture,
        list_distance(own.motion, other.motion) ** 2 as by_motion
    from signatures as own
    join sample as other using (dataset)
    where own.episode_index <> other.episode_index
),

distances as materialized (
    select
        dataset, episode_index, other_episode, task_number,
        coalesce(by_picture / usual_picture, 0) + look_alikes.motion_weight(dataset) * coalesce(by_motion / usual_motion, 0) as distance
    from compared
    join (select dataset, nullif(avg(by_picture), 0) as usual_picture, nullif(avg(by_motion), 0) as usual_motion from compared group by dataset) using (dataset)
    where coalesce(by_picture, by_motion) is not null and (by_picture is null) = (usual_picture is null)
),

votes as (
    select dataset, episode_index, alike.task_number, count(*) as votes
    from (
        select dataset, episode_index, unnest(min({'distance': distance, 'episode': other_episode, 'task_number': task_number}, 5)) as alike
        from distances
        group by dataset, episode_index
    )
    group by all
),

by_task as (
    -- The nearer part of a task, which may have been recorded in several scenes, and may hold wrong labels itself.
    select dataset, episode_index, task_number, count(*) as episodes, quantile_disc(distance, 0.4) as distance
    from distances
    group by dataset, episode_index, task_number
),

separations as (
    select dataset, own.task_number as own_number, other.task_number, median(other.distance / nullif(own.distance, 0)) as separation
    from (from by_task semi join tasked using (dataset, episode_index, task_number)) as own
    join by_task as other using (dataset, episode_index)
    group by all
)

select dataset, episode_index, own.task, other_task, coalesce(votes, 0) as votes, episodes, distance, separation
from by_task
left join votes using (dataset, episode_index, task_number)
join (select distinct dataset, task_number, task as other_task from sample) using (dataset, task_number)
join (select dataset, episode_index, task, task_number as own_number from tasked) as own using (dataset, episode_index)
left join separations using (dataset, own_number, task_number)
where votes is not null or own.task = other_task
