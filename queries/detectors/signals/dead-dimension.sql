/*
summary = "A dimension has one value in the whole dataset."
explanation = """
A note, since unused joints and padding are common: its standard deviation is 0, which normalisation divides
by. It is a defect when it is a joint or a pose, and the action that drives it does move.
"""
remedy = "Leave the dimension out of training, or mark it `role = \"ignored\"`."
needs = "signals"

[settings]
min_commanded_share = { default = 0.25, help = "How far the action must move, as a share of its feature's range." }
*/
with dead as (
    select dataset, id, feature, name, dimension, min(dimension_shapes.low) as value
    from dimension_shapes
    join contract using (dataset, id)
    where role not in ('ignored', 'token')
    group by dataset, id, feature, name, dimension
    having min(low) = max(high) and sum(valid_rows) >= dimension_ranges.min_rows(dataset)
),

commanded as (
    select distinct dataset, drives as id from dimension_ranges
    where role in ('joint', 'pose') and range >= dead_dimension.min_commanded_share(dataset) * feature_range and range > 0
)

select
    dead.dataset,
    if(count(*) = 1, any_value(dimension), feature) as dimension,
    if(commanded.id is null, 'constant', 'commanded') as variant,
    if(commanded.id is null, 'info', 'medium') as severity,
    format(
        'In {}, these never change{}: {}.',
        feature, if(commanded.id is null, '', ' though their actions do'), array_to_string(list(name || ' = ' || printf('%.4g', value) order by dead.id)[:12], ', ')
    ) as message
from dead
left join commanded using (dataset, id)
group by dead.dataset, feature, commanded.id is null
