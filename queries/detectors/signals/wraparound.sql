/*
summary = "An angle wraps from one end of its turn to the other."
explanation = """
A note: 179 to -179 is a step of 2, and the other rules see it so. A policy that regresses the raw number sees
a leap.
"""
remedy = "Unwrap the angle, or train on its sine and cosine."
needs = "signals"
*/
select
    dataset,
    episode_index,
    dimension,
    'info' as severity,
    wrap_row as start_frame,
    wrap_row + 1 as end_frame,
    format('{} wraps between {:.4g} and {:.4g}, first at row {}. Wraps: {}.', dimension, low, high, wrap_row, wraps) as message
from dimension_shapes
join contract using (dataset, id)
where wraps > 0 and role in ('joint', 'pose')
