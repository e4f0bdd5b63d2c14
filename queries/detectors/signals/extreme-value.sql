/*
summary = "Values lie far outside the range of this robot, or are in other units."
explanation = """
A dimension's range runs from its episodes' 1st to their 99th percentiles; the `dimension_ranges` view has it.
Datasets with one `signals.robot` share ranges. An episode whose values are all many times larger or smaller
than the others' is reported once, as being in other units; it is excluded if a common conversion explains them. Grippers, switches and tokens are exempt.
"""
remedy = "Convert the units with `rayqc export dataset --repair extreme-value`, or exclude the episode."
needs = "signals"
repair = "rescale"
explained_by = ["spike", "action-state-mismatch"]

[settings]
margin = { default = 1, help = "How many ranges outside the range a value must lie." }
speed_factor = { default = 3, help = "How many times that for a speed, which is near 0 most of the time." }
min_unit_factor = { default = 12, min = 1, help = "Factor from which an episode is in other units." }
*/
with outside as (
    select
        dataset,
        episode_index,
        dimension,
        ranges.low as usual_low,
        ranges.high as usual_high,
        ranges.low - shapes.low > shapes.high - ranges.high as is_below,
        greatest(ranges.low - shapes.low, shapes.high - ranges.high) / scale as excess,
        if(is_below, shapes.low, shapes.high) as value,
        if(is_below, low_row, high_row) as row
    from dimension_shapes as shapes
    join dimension_ranges as ranges using (dataset, id)
    left join action_kinds using (dataset, id)
    anti join (from episode_scales where is_in_other_units) using (dataset, episode_index, feature)
    where is_smooth and not ranges.wraps
        and excess > extreme_value.margin(dataset) * if(is_rate, extreme_value.speed_factor(dataset), 1)
)

select
    dataset,
    episode_index,
    dimension,
    'range' as variant,
    'medium' as severity,
    row as start_frame,
    row + 1 as end_frame,
    -- The row is only the worst of those that are out of range.
    'drop' as treatment,
    null as repair,
    format('{} reaches {:.4g} at row {}; its usual range is {:.4g} to {:.4g}.', dimension, value, row, usual_low, usual_high) as message
from outside
union all
select dataset, episode_index, feature, 'units', if(repair is null, 'medium', 'high'), 0, rows, null, repair,
    format('{} is {:.3g} times as large as in the other episodes: other units?', feature, factor)
from episode_scales
left join unit_repairs using (dataset, episode_index)
where is_in_other_units
