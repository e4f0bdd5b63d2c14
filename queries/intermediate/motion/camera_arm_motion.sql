-- One row per episode, camera and arm: how well the picture's motion follows the arm's. Key: dataset, episode_index, camera, arm.
--
-- `speed_correlation` is of picture change with joint speed, at the best lag; a positive lag has the picture behind.
-- `shift_correlation` is of the swings of signed picture shift with those of the joint that it follows best, at that lag.
-- `evidence` adds up their significance, the shift's twice. It is 0 for an arm that hardly moved.
/*
[settings]
min_frames = { default = 30, help = "Fewest usable frames." }
min_activity = { default = 0.05, help = "Mean speed from which an arm has moved, as a share of the dataset's brisk speed." }
min_shift_per_s = { default = 0.02, help = "A picture that shifts by fewer widths a second only trembles." }
chance_evidence = { default = 1.3, help = "What the best of several joints reaches by chance." }
far_lag_penalty = { default = 2, help = "What a lag outside 0 to 4 frames loses, since one of so many can fit by chance." }
*/
create table camera_arm_motion as
with arm_steps as (
    select
        dataset,
        episode_index,
        arm,
        fps,
        joint_swings,
        list_select(speed, list_transform(sampled_rows, lambda row: row + 1)) as steps,
        list_avg(steps) / brisk_speed as activity,
        activity >= camera_arm_motion.min_activity(dataset) is true as has_moved,
        list_transform(list_zip(steps, list_prepend(0::float, steps), true), lambda pair: sqrt(pair[1] + pair[2])) as roots,
        list_avg(roots) as mean_root
    from (
        select dataset, episode_index, fps, sampled_rows, unnest(arms).arm as arm, unnest(speeds) as speed, unnest(swings) as joint_swings
        from episode_signals
        where (
            len(sampled_rows) >= camera_arm_motion.min_frames(dataset) and dataset in (from motion_datasets)
            and (dataset, episode_index) in (select (dataset, episode_index) from clip_pictures where state = 'measured' or is_fixed is not true)
        ) is true
    )
    join arm_norms using (dataset)
),

arm_series as (
    select
        * exclude (steps, roots, mean_root),
        centred(roots, mean_root) as speed,
        smoothness(speed) as speed_smoothness,
        list_avg(list_transform(joint_swings, lambda joint: smoothness(joint))) as joint_smoothness,
        list_resize([]::float[], 22, 0) || list_resize(speed, len(speed) + 8, 0) as padded_speed
    from arm_steps
),

curves as (
    -- Every second lag from -8 to 22 frames; a parabola through the peak gives those between.
    select
        *,
        list_transform(range(-8, 23, 2), lambda lag: list_inner_product(change, padded_speed[23 - lag:22 - lag + len(change)])
            / sqrt(1 - abs(lag) / len(change))) as curve
    from picture_series
    join arm_series using (dataset, episode_index)
),

peaks as (
    -- The best lag from 0 to 4, and the best of all if that is another.
    select
        *,
        peak not between 5 and 7 as is_far,
        2 * peak - 10 + least(greatest(coalesce(
            (curve[peak + 1] - curve[nullif(peak - 1, 0)]) / nullif(2 * curve[peak] - curve[peak + 1] - curve[nullif(peak - 1, 0)], 0), 0
        ), -1), 1) as lag_frames,
        round(lag_frames)::int as lag
    from (
        select *, unnest(list_distinct([4 + list_position(curve[5:7], list_max(curve[5:7])), list_position(curve, list_max(curve))])) as peak
        from curves
    )
),

aligned as (
    select
        * exclude (padded_speed, curve, speed, shift_x, shift_y),
        delayed(speed, lag) as earlier_speed,
        delayed(is_used, -lag) as is_used_later,
        delayed(shift_x, -lag) as later_x,
        delayed(shift_y, -lag) as later_y
    from peaks
),

moments as (
    -- The arm's variance is taken over the frames used, and no others.
    select
        * exclude (joint_swings),
        list_inner_product(is_used, list_transform(earlier_speed, lambda value: value * value))
            - list_inner_product(is_used, earlier_speed) ** 2 / frames_used as speed_variance,
        list_transform(joint_swings, lambda joint: {
            'variance': list_inner_product(is_used_later, list_transform(joint, lambda step: step * step))
                - list_inner_product(is_used_later, joint) ** 2 / frames_used,
            'x': abs(list_inner_product(later_x, joint)),
            'y': abs(list_inner_product(later_y, joint))
        }) as joint_moments,
        list_inner_product(later_x, later_x) as x_variance,
        list_inner_product(later_y, later_y) as y_variance
    from aligned
),

correlated as (
    select
        dataset,
        episode_index,
        camera,
        arm,
        fps,
        frames_used,
        activity,
        has_moved,
        is_far,
        lag_frames,
        list_inner_product(change, earlier_speed) / nullif(sqrt(greatest(list_inner_product(change, change) * speed_variance, 0)), 0) as speed_correlation,
        (
            list_max(list_transform(joint_moments, lambda joint: joint.x / nullif(sqrt(greatest(joint.variance * x_variance, 0)), 0)))
            + list_max(list_transform(joint_moments, lambda joint: joint.y / nullif(sqrt(greatest(joint.variance * y_variance, 0)), 0)))
        ) / 2 as shift_correlation,
        shift_widths * fps as shift_widths_per_s,
        smoothness(change) * speed_smoothness as speed_likeness,
        greatest(smoothness(later_x), smoothness(later_y)) * joint_smoothness as shift_likeness
    from moments
)

select
    * exclude (speed_likeness, shift_likeness, is_far),
    if(has_moved, significance(speed_correlation, frames_used, speed_likeness), 0) as speed_evidence,
    if(
        not has_moved or shift_widths_per_s < camera_arm_motion.min_shift_per_s(dataset, camera),
        0,
        2 * greatest(significance(shift_correlation, frames_used, shift_likeness) - camera_arm_motion.chance_evidence(dataset, camera), 0)
    ) as shift_evidence,
    greatest(greatest(speed_evidence, 0) + shift_evidence - camera_arm_motion.far_lag_penalty(dataset, camera) * is_far::int, 0) as evidence
from correlated
qualify row_number() over (partition by dataset, episode_index, camera, arm order by evidence desc, is_far) = 1
