-- One row per candidate spike or jump in a smooth dimension. `share` is its size over the dimension's scale.
create table signal_events as
select
    events.*,
    dimension,
    side,
    role,
    coalesce(factor, 1) as unit_factor,
    -- An episode in other units is held against the ranges in its own.
    ranges.feature_range * unit_factor as feature_range,
    abs(size) / (scale * unit_factor) as share,
    -- In a calm episode a smaller step stands out, and matters as much.
    abs(size) / greatest(shapes.span, 0.35 * scale * unit_factor) as episode_share,
    kink / greatest(context, 1e-30) as contrast,
    if(episodes >= 3, abs(size) / greatest(usual_largest_step * unit_factor, 1e-30), null) as times_usual
from (select dataset, episode_index, fps, unnest(events, max_depth := 2) from episode_signals) as events
join dimension_ranges as ranges using (dataset, id)
join (select dataset, episode_index, id, span from dimension_shapes) as shapes using (dataset, episode_index, id)
left join action_kinds using (dataset, id)
left join (select dataset, episode_index, feature, factor from episode_scales where is_in_other_units) using (dataset, episode_index, feature)
-- A speed may change at once; a position may not.
where is_smooth and coalesce(action_kinds.kind, '') not in ('delta', 'velocity')
    -- Control often begins by snapping to the operator's pose. Only an arm's state cannot do that in its first row.
    and (row > if(side = 'action', 0.4 * fps, 2) or (row = 1 and side = 'state' and role <> 'hand' and not is_spike))
