-- One row per episode and way in which the episodes of its robot fall into groups. Key: dataset, episode_index, trait, batch.
-- `batch` is 0 for the episodes that are as most are. `description` says what sets the group apart.
create table batches as
with differences as (
    select robot, dataset, episode_index, variant as trait, id::varchar || ' ' || group_number as kind, difference
    from joint_conventions
    where side = 'state'
    union all
    select robot, dataset, episode_index, 'pace', group_number::varchar, difference from odd_paces
    union all
    select robot, dataset, episode_index, variant, difference, difference from camera_changes where variant <> 'traded'
    union all
    select robot, dataset, episode_index, 'traded', difference, difference from traded_cameras
    union all
    select robot, dataset, episode_index, 'rotation tag', camera || rotation, format('{} is tagged to be turned by {} degrees', camera, rotation)
    from clip_views
    qualify rotation <> mode(rotation order by dataset, episode_index) over (partition by robot, camera)
    union all
    select robot, dataset, episode_index, 'gripper', id::varchar, difference from gripper_senses where is_odd
    union all
    select
        robot, dataset, episode_index, 'unit', feature || (factor > 1),
        format('{} is {:.3g} times as large', feature, median(factor) over (partition by robot, feature, factor > 1))
    from episode_scales
    where is_in_other_units
),

odd as (
    select
        *,
        dense_rank() over (partition by robot, trait order by kind) as batch,
        min(episode_index) over own as first_episode,
        max(episode_index) over own as last_episode,
        count(*) over own as episodes
    from differences
    window own as (partition by dataset, trait, kind)
)

select
    dataset, episode_index, trait, batch,
    case
        when episodes = 1 then format('In episode {}', first_episode)
        when episodes = last_episode - first_episode + 1 then format('In episodes {} to {}', first_episode, last_episode)
        else format('In {} episodes from {} to {}', episodes, first_episode, last_episode)
    end || ', ' || difference || '.' as description
from odd
union all
select dataset, episode_index, trait, 0, 'As in most episodes.'
from episodes
join robots using (dataset)
join (select distinct robot, trait from odd) using (robot)
anti join odd using (dataset, episode_index, trait)
order by dataset, episode_index, trait, batch
