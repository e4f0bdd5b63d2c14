-- One row per episode and joint dimension that is on another zero or sign than in most episodes, or in another's place.
-- Key: dataset, episode_index, id. `factor` and `shift` bring its values back, where its place is right.
--
-- Its values must lie far from where the others agree, and its start must have moved with them: another task starts from
-- the same pose, and another starting pose leads to the same places.
/*
[settings]
min_shift_share = { default = 0.25, help = "Least gap between the groups' levels, as a share of the range of the busier joints. Twice that for a joint at rest." }
min_spreads = { default = 2.5, help = "The same, over the spread of the usual episodes' levels." }
max_misfit_share = { default = 0.35, max = 1, help = "How much of the difference the explanation may leave over." }
min_episodes = { default = 3, help = "Usual episodes that it takes." }
*/
create table joint_conventions as
with levels as (
    select
        robot, dimension as subject, dataset, episode_index, id, side, feature, index, coalesce(drives, id) as joint,
        (rest + q01 + q50 + q99) / 4 as value, rest as witness, may_grip, span >= action_pairs.min_motion_share(dataset) * feature_range as has_moved,
        joint_conventions.min_shift_share(dataset) * feature_range as least_shift
    from dimension_shapes
    join dimension_ranges as ranges using (dataset, id)
    left join action_kinds using (dataset, id)
    anti join (from episode_scales where is_in_other_units) using (dataset, episode_index)
    where role = 'joint' and is_smooth and not ranges.wraps and is_rate is not true and feature_range > 0
),

spreads as (
    -- A few episodes can agree on one joint by chance. The feature's other joints show how repeatable the takes are.
    select robot, feature, median(spread) as common_spread
    from (select robot, feature, quantile_cont(value, 0.9) - quantile_cont(value, 0.1) as spread from levels group by robot, feature, subject)
    group by robot, feature
),

starts as (select *, greatest(least_shift, common_spread) as min_gap from levels join spreads using (robot, feature)),

odd as (
    from grouped(starts)
    where is_odd and usual.episodes >= joint_conventions.min_episodes(dataset)
        and abs(own.value - usual.value) >= joint_conventions.min_spreads(dataset) * greatest(usual.spread, common_spread)
),

explanations as (
    select *, 'zero' as variant, abs(own.value - usual.value - own.witness + usual.witness) as misfit, null as other from odd
    union all
    select *, 'sign', greatest(abs(own.value + usual.value), abs(own.witness + usual.witness)), null from odd
    -- From a start near 0, a mirrored task looks the same.
    where abs(own.witness - usual.witness) >= min_gap
    union all
    select one.*, 'order', greatest(abs(one.own.value - other.usual.value), abs(one.own.witness - other.usual.witness)), other.subject
    from odd as one
    join odd as other using (dataset, episode_index, feature)
    where one.id <> other.id
),

best as (
    -- A joint at rest fits any explanation as well as another zero, so the more particular one goes first.
    select *, misfit <= joint_conventions.max_misfit_share(dataset) * abs(own.value - usual.value) as fits
    from explanations
    qualify row_number() over (partition by dataset, episode_index, id order by fits desc, misfit * if(variant = 'zero', 2, 1) + if(variant = 'zero', usual.spread, 0)) = 1
)

select
    robot, dataset, episode_index, id, side, feature, index, joint, subject as dimension, variant,
    own.number as group_number,
    if(variant = 'sign', -1, 1) as factor,
    if(variant = 'zero', usual.value - own.value, 0) as shift,
    case variant
        when 'zero' then format('the zero of {} is {:.3g} off', subject, own.value - usual.value)
        when 'sign' then format('{} has the opposite sign', subject)
        else format('{} holds the values of {}', subject, other)
    end as difference
from best
window own_feature as (partition by dataset, episode_index, feature)
-- An arm that is parked in another pose differs in several joints, and none of them moves.
qualify bool_and(fits) over own_feature and (bool_or(has_moved) over own_feature or (count(*) over own_feature = 1 and not may_grip and abs(own.value - usual.value) >= 2 * min_gap) or variant = 'order')
