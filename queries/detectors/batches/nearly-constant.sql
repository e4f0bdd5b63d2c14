/*
summary = "A dimension changes so little that normalising it will blow up its noise."
explanation = """
A note. Policies divide each dimension by its spread. One that only trembles in the dataset becomes pure noise, and on a
robot that stands a hair differently, a huge input.
"""
remedy = "Leave the dimension out of training, or give it a least standard deviation."
needs = "signals"

[settings]
max_share = { default = 0.01, max = 1, help = "Its range over the whole dataset, as a share of the range of the busier dimensions." }
*/
with flat as (
    select dataset, id, feature, name, dimension, max(shapes.q99) - min(shapes.q01) as width, median(q50) as level
    from dimension_shapes as shapes
    join dimension_ranges using (dataset, id)
    where role in ('joint', 'pose', 'hand')
    group by dataset, id, feature, name, dimension, feature_range
    having max(shapes.high) > min(shapes.low) and max(shapes.q99) - min(shapes.q01) <= nearly_constant.max_share(dataset) * feature_range
)

select
    dataset,
    if(count(*) = 1, any_value(dimension), feature) as dimension,
    'info' as severity,
    format(
        'In {}, these hardly change, and normalising them will blow up their noise: {}.',
        feature, array_to_string(list(format('{} = {:.4g} within {:.1g}', name, level, width) order by id)[:12], ', ')
    ) as message
from flat
group by dataset, feature
