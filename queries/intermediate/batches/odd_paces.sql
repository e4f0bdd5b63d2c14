-- One row per episode that plays faster or slower than most. Key: dataset, episode_index.
-- A brisk operator moves faster too, but only a wrong clock also shortens the time that the robot takes to follow.
/*
[settings]
min_factor = { default = 1.45, min = 1, help = "Factor by which both the speed and the lag must differ." }
min_lag_frames = { default = 1.5, help = "A shorter usual lag is too coarse to compare." }
*/
create table odd_paces as
with speeds as (
    select dataset, episode_index, ln(nullif(list_max([arm.brisk_speed for arm in arms]) * fps, 0)) as witness
    from episode_signals
    anti join (from episode_scales where is_in_other_units) using (dataset, episode_index)
),

lags as (
    select
        robot, 'lag' as subject, dataset, episode_index, witness, fps,
        ln(greatest(avg(lag_s), 1e-9)) as value,
        ln(odd_paces.min_factor(dataset)) / 2 as min_gap
    from joint_lags
    join (select dataset, id, robot from contract) using (dataset, id)
    join speeds using (dataset, episode_index)
    where role <> 'hand' and correlation >= action_state_mismatch.min_flip_correlation(dataset)
    group by robot, dataset, episode_index, witness, fps
)

select
    robot, dataset, episode_index,
    own.number as group_number,
    exp(own.witness - usual.witness) as speed_factor,
    exp(usual.value - own.value) as lag_factor,
    format('time runs {:.1f} times as fast', sqrt(speed_factor * lag_factor)) as difference
from grouped(lags)
-- Friction delays a slow move, so one slow episode proves nothing.
where is_odd and (speed_factor > 1 or own.episodes > 1) and usual.episodes >= joint_conventions.min_episodes(dataset)
    and exp(greatest(usual.value, own.value)) * fps >= odd_paces.min_lag_frames(dataset) and abs(own.value - usual.value) >= 2 * usual.spread
    and greatest(least(speed_factor, lag_factor), 1 / greatest(speed_factor, lag_factor)) >= odd_paces.min_factor(dataset)
    and abs(ln(speed_factor / lag_factor)) <= ln(odd_paces.min_factor(dataset))
