-- One row per episode and way in which the episodes of its robot fall into groups. Key: dataset, episode_index, trait, batch.
-- `batch` is 0 for the episodes that are as most are. `description` says what sets the group apart.
/*
[settings]
min_episodes = { default = 3, help = "Usual episodes that it takes to tell an odd one." }
max_sample = { default = 48, min = 3, help = "Episodes from which what is usual is taken." }
*/
create table batches as
with differences as (
    select robot, dataset, episode_index, 'zero' as trait, id::varchar || ' ' || group_number as kind, null as camera, difference
    from joint_zeros
    where side = 'state'
    union all
    select robot, dataset, episode_index, variant, difference, null, difference from joint_matches
    union all
    select robot, dataset, episode_index, 'pace', difference, null, difference from odd_paces
    union all
    select robot, dataset, episode_index, variant, difference, camera, difference from camera_changes where variant <> 'traded'
    union all
    select robot, dataset, episode_index, 'traded', difference, null, difference from traded_cameras
    union all
    select robot, dataset, episode_index, 'rotation tag', camera || rotation, camera, format('{} is tagged to be turned by {} degrees', camera, rotation)
    from (select robot, dataset, episode_index, camera, rotation from clip_views)
    qualify rotation <> mode(rotation order by dataset, episode_index) over (partition by robot, camera)
    union all
    select robot, dataset, episode_index, 'gripper', id::varchar, null, difference from gripper_senses where is_odd
    union all
    select robot, dataset, episode_index, 'gripper', dimension, null, difference
    from gripper_polarities
    anti join (from gripper_senses where is_odd) using (dataset, episode_index)
    union all
    select
        robot, dataset, episode_index, 'unit', feature || (factor > 1), null,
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
    dataset, episode_index, trait, batch, camera,
    case
        when episodes = 1 then format('In episode {}', first_episode)
        when episodes = last_episode - first_episode + 1 then format('In episodes {} to {}', first_episode, last_episode)
        else format('In {} episodes from {} to {}', episodes, first_episode, last_episode)
    end || ', ' || difference || '.' as description
from odd
union all
select dataset, episode_index, trait, 0, null, 'As in most episodes.'
from episodes
join robots using (dataset)
join (select distinct robot, trait from odd) using (robot)
anti join odd using (dataset, episode_index, trait)
order by dataset, episode_index, trait, batch
