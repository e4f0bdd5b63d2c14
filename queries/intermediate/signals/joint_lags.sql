-- One row per episode and moving joint: how far, and how faithfully, the state follows its action.
-- Key: dataset, episode_index, id. A positive lag has the action first.
create table joint_lags as
with fits as (
    select
        action.dataset,
        episode_index,
        action.id,
        action.dimension,
        action.role,
        action.arm,
        rows,
        fps,
        state_span / state.scale as motion_share,
        unnest(if(action_kinds.kind in ('delta', 'velocity'), as_rate, as_position))
    from action_pairs
    join action_kinds using (dataset, id)
    join dimension_ranges as action using (dataset, id)
    join (select dataset, id, scale from dimension_ranges) as state on action_pairs.dataset = state.dataset and action_pairs.drives = state.id
    where has_moved and rows >= action_state_mismatch.min_rows(action.dataset) and action_kinds.kind is not null and role in ('joint', 'pose', 'hand')
        and (action_kinds.kind in ('delta', 'velocity') or not action.is_discrete)
)

select
    * exclude (lag),
    lag as lag_frames,
    lag / fps as lag_s,
    quantile_disc(lag, 0.5) filter (correlation >= 0.6) over (partition by dataset, id) as usual_lag_frames
from fits
where lag is not null
