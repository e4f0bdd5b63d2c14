/*
summary = "Some episodes were recorded with another zero, sign, joint order, gripper sense or speed of time."
explanation = """
A policy cannot tell from a number which convention it is in. The largest group of episodes sets the convention, and the
`batches` view names every group. Where the smaller group is the right one, fix the larger at its source.
"""
remedy = "Recalibrate, and exclude the batch. `rayqc export dataset --repair other-convention` corrects a zero or a sign."
needs = "signals"
repair = "rescale"
covers_episode = true
*/
with corrections as (
    select dataset, episode_index, to_json({'dimensions': list({'feature': feature, 'index': index, 'factor': factor, 'offset': shift} order by id)})::varchar as repair
    from joint_conventions
    -- An action that differs alone is an `action-offset`.
    semi join (from joint_conventions where side = 'state') using (dataset, episode_index, joint)
    group by dataset, episode_index
    having bool_and(variant <> 'order')
)

select
    dataset,
    episode_index,
    trait as variant,
    'medium' as severity,
    0 as start_frame,
    length as end_frame,
    if(trait in ('zero', 'sign'), repair, null) as repair,
    description as message
from batches
join episodes using (dataset, episode_index)
left join corrections using (dataset, episode_index)
where batch > 0 and trait in ('zero', 'sign', 'order', 'pace', 'gripper')
union all
select dataset, null, 'gripper', 'info', null, null, null, difference || ': one is high when it is open, and the other when it is closed.'
from gripper_senses
where is_opposite and not is_odd
group by dataset, difference
