-- One row per episode that plays faster or slower than most. Key: dataset, episode_index.
--
-- A brisk operator moves faster too, but only a wrong clock also shortens the time that the robot takes to follow. Where
-- that is too short to measure, the second witness is how long a take of the same task lasts, and it takes a larger factor.
/*
[settings]
min_factor = { default = 1.45, min = 1, help = "Least factor of a batch's pace." }
min_doubtful_factor = { default = 1.7, min = 1, help = "The same for a slow batch, and where the lag is no witness." }
min_member_factor = { default = 1.3, min = 1, help = "From this factor on, an episode is not counted among the usual ones." }
min_spreads = { default = 3.5, help = "Least distance of the batch, in standard deviations of it or of the usual episodes." }
min_lag_frames = { default = 2, help = "A shorter lag is too coarse to compare." }
*/
create table odd_paces as
with lags as (
    select dataset, episode_index, avg(lag_s) as lag_s
    from joint_lags
    where role <> 'hand' and correlation >= action_state_mismatch.min_flip_correlation(dataset)
    group by dataset, episode_index
),

takes as (
    select
        robot, dataset, episode_index, tasks, is_piece, lag_s, speed,
        (last_moving_row - first_moving_row) / episodes.fps as moving_s,
        regexp_matches(tasks::varchar, '\pL') or not bool_or(regexp_matches(tasks::varchar, '\pL')) over (partition by dataset) as is_task_known,
        quantile_disc(lag_s * episodes.fps, 0.8) over (partition by robot) >= odd_paces.min_lag_frames(dataset) is true as has_lag
    from (select dataset, episode_index, list_max([arm.brisk_speed for arm in arms]) * fps as speed from episode_signals)
    join episodes using (dataset, episode_index)
    join episode_activity using (dataset, episode_index)
    join robots using (dataset)
    left join lags using (dataset, episode_index)
    anti join (from episode_scales where is_in_other_units) using (dataset, episode_index)
),

witnesses as materialized (
    select
        robot, dataset, episode_index, has_lag,
        if(has_lag, '', tasks::varchar) as subject,
        [ln(speed), -ln(if(has_lag, lag_s, moving_s))] as signature
    from takes
    where speed > 0 and moving_s > 0 and if(has_lag, lag_s > 0, is_piece is not true and is_task_known)
),

paces as (
    select
        *,
        signature[1] - usual[1] as by_speed,
        signature[2] - usual[2] as by_time,
        (by_speed + by_time) / 2 as pace,
        if(abs(pace) >= ln(odd_paces.min_member_factor(dataset)) and by_speed * by_time > 0, sign(pace), 0) as group_number
    from usual_of(witnesses)
    join witnesses using (robot, subject)
),

groups as (
    select
        robot, subject, group_number, count(*) as episodes, median(pace) as group_pace, stddev_samp(pace) as spread, median(by_speed) as group_by_speed, median(by_time) as group_by_time,
        any_value({'episodes': count(*), 'spread': stddev_samp(pace)}) filter (group_number = 0) over (partition by robot, subject) as others
    from paces
    group by robot, subject, group_number
)

select robot, dataset, episode_index, format('time runs {:.1f} times as fast', exp(group_pace)) as difference
from paces
join groups using (robot, subject, group_number)
where group_number <> 0 and others.episodes >= batches.min_episodes(dataset)
    -- Friction delays a slow move, and people hesitate, so one slow episode proves nothing.
    and (group_number > 0 or episodes > 1)
    and abs(group_pace) >= greatest(
        ln(if(has_lag and group_number > 0, odd_paces.min_factor(dataset), odd_paces.min_doubtful_factor(dataset))), odd_paces.min_spreads(dataset) * greatest(others.spread, spread)
    )
    -- Each witness is nearer to the batch's pace than to the usual one, and so is the episode.
    and 2 * least(abs(group_by_speed), abs(group_by_time), abs(pace)) >= abs(group_pace)
