-- One row per episode and joint dimension that is on another zero than in most episodes. Key: dataset, episode_index, id.
-- `shift` brings its values back.
--
-- Its values must lie far from where the others agree, and its start must have moved with them: another task starts from
-- the same pose, and another starting pose leads to the same places.
/*
[settings]
min_shift_share = { default = 0.25, help = "Least gap between the groups' levels, as a share of the range of the busier joints." }
min_resting_share = { default = 0.5, help = "The same for a joint at rest." }
min_spreads = { default = 2.5, help = "The same, over the spread of the usual episodes' levels." }
max_misfit_share = { default = 0.35, max = 1, help = "How far the start's shift may differ from the level's, as a share of that." }
*/
create table joint_zeros as
with levels as (
    select * exclude (course), dimension as subject, list_avg(course) as value, course[1] as witness
    from joint_courses
    anti join (select dataset, episode_index, id as joint from joint_matches) using (dataset, episode_index, joint)
),

spreads as (
    -- A few episodes can agree on one joint by chance. The feature's other joints show how repeatable the takes are.
    select robot, feature, median(spread) as common_spread
    from (select robot, feature, quantile_cont(value, 0.9) - quantile_cont(value, 0.1) as spread from levels group by robot, feature, subject)
    group by robot, feature
),

starts as (
    select *, greatest(joint_zeros.min_shift_share(dataset) * feature_range, common_spread) as min_gap from levels join spreads using (robot, feature)
)

select
    robot, dataset, episode_index, id, side, feature, index, joint,
    own.number as group_number,
    usual.value - own.value as shift,
    format('the zero of {} is {} off', dimension, angle_words(-shift, unit, feature_range)) as difference
from grouped(starts)
where is_odd and usual.episodes >= batches.min_episodes(dataset)
    and abs(shift) >= joint_zeros.min_spreads(dataset) * greatest(usual.spread, common_spread)
window own_feature as (partition by dataset, episode_index, feature)
qualify bool_and(abs(shift + own.witness - usual.witness) <= joint_zeros.max_misfit_share(dataset) * abs(shift)) over own_feature
    -- An arm that is parked in another pose differs in several joints, and none of them moves.
    and (bool_or(has_moved) over own_feature or (
        count(*) over own_feature = 1 and not may_grip
        and abs(shift) * joint_zeros.min_shift_share(dataset) >= joint_zeros.min_resting_share(dataset) * min_gap
    ))
