-- One row per candidate spike or jump in a smooth dimension. `share` is its size over the dimension's scale.
/*
[settings]
min_span_share = { default = 0.35, help = "The span that an episode is taken to have at least, as a share of the scale." }
sure_contrast = { default = 9.2, help = "Contrast from which a step counts even if the dimension often steps as far." }
min_leap_share = { default = 0.1, help = "Share of the episode's span from which a dimension leaps along with another." }
min_share_per_s = { default = 1.5, help = "Speed from which a step is too fast for motion, in such spans a second." }
settling_s = { default = 0.4, help = "Control often begins by snapping to the operator's pose: actions are exempt this long." }
*/
create table signal_events as
select
    events.*, dimension, side, role, may_grip,
    is_rate is true as is_rate,
    -- An episode in other units is held against the ranges in its own.
    if(is_in_other_units, factor, 1) as unit_factor,
    feature_range * unit_factor as feature_range,
    abs(size) / (scale * unit_factor) as share,
    -- In a calm episode a smaller step stands out, and matters as much.
    abs(size) / greatest(span, signal_events.min_span_share(dataset) * scale * unit_factor) as episode_share,
    kink / greatest(context, 1e-30) as contrast,
    if(episodes >= episode_scales.min_episodes(dataset), abs(size) / greatest(usual_largest_step * unit_factor, 1e-30), 'infinity') as times_usual,
    count(*) filter (episode_share >= signal_events.min_leap_share(dataset) and role <> 'hand')
        over (partition by dataset, episode_index, row, side, is_spike) as leaping_dimensions,
    side = 'state' and bool_or(side = 'action' and episode_share >= signal_events.min_leap_share(dataset))
        over (partition by dataset, episode_index, coalesce(drives, id), is_spike order by row range between fps::int preceding and 1 following) as is_asked,
    episode_share * fps >= signal_events.min_share_per_s(dataset) as is_too_fast
from (select dataset, episode_index, fps, unnest(events, max_depth := 2) from episode_signals) as events
join dimension_ranges using (dataset, id)
join (select dataset, episode_index, id, span from dimension_shapes) using (dataset, episode_index, id)
left join action_kinds using (dataset, id)
left join episode_scales using (dataset, episode_index, side, feature)
-- Only an arm's state cannot snap to a pose in its first row.
where is_smooth and (row > if(side = 'action', signal_events.settling_s(dataset) * fps, 2) or (row = 1 and side = 'state' and role <> 'hand' and not is_spike))
