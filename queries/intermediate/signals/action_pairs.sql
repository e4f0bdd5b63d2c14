-- One row per episode and action that drives a state. Key: dataset, episode_index, id.
/*
[settings]
min_motion_share = { default = 0.1, help = "A joint has moved if it covers this share of its range." }
*/
create table action_pairs as
select
    pairs.* exclude (curve),
    (list_position(curve, list_min(curve)) - 1 - len(curve) // 2) / pairs.fps as opposite_lag_s,
    action.drives,
    state.span as state_span,
    coalesce(state.span >= action_pairs.min_motion_share(pairs.dataset) * state_range.scale, false) and not state_range.is_discrete as has_moved
from (select dataset, episode_index, rows, fps, unnest(pairs, max_depth := 2) from episode_signals) as pairs
join contract as action using (dataset, id)
join dimension_shapes as state on pairs.dataset = state.dataset and pairs.episode_index = state.episode_index and action.drives = state.id
join dimension_ranges as state_range on pairs.dataset = state_range.dataset and action.drives = state_range.id
