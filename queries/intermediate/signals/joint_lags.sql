-- One row per episode and moving joint: how far, and how faithfully, the state follows its action.
-- Key: dataset, episode_index, id. A positive lag has the action first.
/*
[settings]
min_rows = { default = 30, help = "Shortest episode in which a correlation is more than chance." }
min_correlation = { default = 0.6, max = 1, help = "Correlation from which a joint's lag is known." }
min_moving_s = { default = 0.5, help = "How long both must move for that. Their directions are compared from twice as long." }
*/
create table joint_lags as
with fits as (
    select dataset, episode_index, id, dimension, role, arm, rows, fps, opposite_lag_s, unnest(if(is_rate, as_rate, as_position))
    from action_pairs
    join action_kinds using (dataset, id)
    join dimension_ranges using (dataset, id)
    where has_moved and rows >= joint_lags.min_rows(dataset) and is_trusted and role in ('joint', 'pose', 'hand') and (is_rate or not is_discrete)
)

select
    * exclude (lag),
    lag as lag_frames,
    lag / fps as lag_s,
    quantile_disc(lag, 0.5) filter (correlation >= joint_lags.min_correlation(dataset)) over (partition by dataset, id) as usual_lag_frames
from fits
where lag is not null
