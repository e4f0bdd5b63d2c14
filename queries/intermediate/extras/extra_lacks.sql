-- One row per episode: why each extra check cannot judge it, or null if it can. Key: dataset, episode_index.
create table extra_lacks as
with compared as (
    select dataset, episode_index, bool_and(is_explained) as is_explained from fk_episodes group by all
),

planned as (
    select
        dataset,
        episode_index,
        min(if(error is null, if(is_stored, 'no sampled frame shows the robot', 'it is not measured'), error)) filter (table_name = 'overlaps') as of_overlaps,
        min(case
            when is_stored then 'no model gave a usable answer'
            when failure is null then 'no model has been asked yet'
            else 'the endpoint failed'
        end) filter (table_name = 'answers') as of_answers,
        min(if(is_stored, 'the local model needs several tasks to compare', 'the local model has not seen it')) filter (table_name = 'embeddings') as of_embeddings
    from records
    where table_name in ('overlaps', 'answers', 'embeddings')
    group by dataset, episode_index
)

select
    dataset,
    episode_index,
    case
        when coalesce(len(chains), 0) = 0 then 'not configured'
        when measured.dataset is null then 'the joints are not measured'
    end as joint_limits,
    coalesce(joint_limits, case
        when is_explained is null then 'no logged pose is known: add [kinematics.ARM] pose = "..."'
        when not is_explained then 'the URDF does not fit the dataset'
    end) as poses,
    case
        when coalesce(len(extras.poses), 0) = 0 then 'not configured'
        when orientations.dataset is null then 'the poses show no direction'
    end as headings,
    case
        when coalesce(len(lenses), 0) = 0 then 'not configured'
        when drawn.dataset is null then coalesce(of_overlaps, 'there is no video or no mask')
    end as masks,
    case
        when clip_s is null then 'not configured'
        when voted.dataset is null and task_scores.dataset is null then coalesce(of_answers, of_embeddings, 'there is no video or no task text')
    end as answers
from episodes
join extras using (dataset)
left join compared using (dataset, episode_index)
left join planned using (dataset, episode_index)
left join task_scores using (dataset, episode_index)
left join orientations using (dataset, episode_index)
left join (select distinct dataset, episode_index from arm_kinematics) as measured using (dataset, episode_index)
left join (select distinct dataset, episode_index from reprojections) as drawn using (dataset, episode_index)
left join (select distinct dataset, episode_index from instruction_votes where is_match is not null) as voted using (dataset, episode_index)
