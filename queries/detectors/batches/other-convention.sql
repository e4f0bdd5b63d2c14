/*
summary = "Some episodes were recorded with another zero, sign, joint order, gripper sense or speed of time."
explanation = """
A policy cannot tell from a number which convention it is in. The largest group of episodes sets the convention, and the
`batches` view names every group. Where the smaller group is the right one, fix the larger at its source.

Another sign or joint order excludes the episodes if their starting pose shows it as well as their motion, and they are
fewer than the others.
"""
remedy = "Recalibrate, and exclude the batch. `rayqc export dataset --repair other-convention` corrects a zero or a sign."
needs = "signals"
repair = "rescale"
covers_episode = true
*/
with changes as (
    select dataset, episode_index, id, 1 as factor, shift
    from joint_zeros
    -- An action that differs alone is an `action-offset`.
    semi join (from joint_zeros where side = 'state') using (dataset, episode_index, joint)
    union all
    select dataset, episode_index, contract.id, -1, 0
    from (select dataset, episode_index, id as joint from joint_matches where variant = 'sign') as negated
    join (select dataset, id, coalesce(drives, id) as joint from contract) as contract using (dataset, joint)
    -- An action that opposes its negated state has kept the usual sign.
    anti join (from joint_lags where -opposite_correlation > correlation) using (dataset, episode_index, id)
),

corrections as (
    select dataset, episode_index, to_json({'dimensions': list({'feature': feature, 'index': index, 'factor': factor, 'offset': shift} order by id)})::varchar as repair
    from changes
    join contract using (dataset, id)
    anti join (from joint_matches where variant = 'order') using (dataset, episode_index)
    group by dataset, episode_index
),

clear as (
    select dataset, episode_index, variant as trait, true as is_clear
    from joint_matches
    join (select robot, count(*) as episodes from episodes join robots using (dataset) group by robot) using (robot)
    group by robot, dataset, episode_index, variant, episodes
    qualify bool_and(joint_matches.is_clear) and 2 * count(*) over (partition by robot, variant) < episodes
)

select
    dataset,
    episode_index,
    trait as variant,
    if(is_clear, 'high', 'medium') as severity,
    0 as start_frame,
    length as end_frame,
    if(trait in ('zero', 'sign'), repair, null) as repair,
    description as message
from batches
join episodes using (dataset, episode_index)
left join corrections using (dataset, episode_index)
left join clear using (dataset, episode_index, trait)
where batch > 0 and trait in ('zero', 'sign', 'order', 'pace', 'gripper')
union all
select dataset, null, 'gripper', 'info', null, null, null, difference || ': one is high when it is open, and the other when it is closed.'
from gripper_senses
where is_opposite and not is_odd
group by dataset, difference
