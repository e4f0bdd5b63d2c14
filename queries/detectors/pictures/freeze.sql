/*
summary = "The picture stands still while the world moves."
explanation = """
A stalled camera repeats its last picture, and the robot moves on. A paused arm's view is as still, so a picture alone
proves nothing: the robot must have moved meanwhile, and for a wrist camera, the arm that it rides on. The
`still_spans` view has the stretches in question, which end in a leap or have no sensor noise.

With the robot moving, a freeze is graded by its duration. Without joints to ask, it is medium, and takes a leap as well
as either no sensor noise or motion in another camera.
"""
remedy = "Exclude a long freeze. Check the camera's USB bandwidth and the recorder's load."
needs = "frames"
explained_by = ["black", "covered", "low-frame-rate"]

[settings]
max_mad = { default = 0.01, help = "A frame repeats the last up to this mad, and:" }
max_changed_ratio = { default = 1e-6, max = 1, help = "up to this changed_ratio." }
max_block_change = { default = 3, help = "A frame is also still if no block changes by more gray levels, at 640 wide." }
min_motion_s = { default = 0.02, help = "An arm has moved if it went as far as in this long at its brisk speed." }
high_from_s = { default = 2, help = "Duration from which it is high." }
critical_from_s = { default = 5, help = "Duration from which it is critical." }
min_duration_s = { default = 0.5, reference = 1.0, help = "Shortest fault." }
max_gap_s = { default = 0, help = "Faults this close are one." }
*/
with robot as (
    -- Without a leap, a camera that may ride on any arm has surely moved only if they all have.
    select clip_id, start_frame, if(catches_up or mount = 'fixed', bool_or(has_moved), bool_and(has_moved)) as has_moved
    from (
        select
            *,
            -- A healthy picture trails the joints a little, so the last moments do not count.
            coalesce(list_sum(speed[start_frame + 1:end_frame - round(still_spans.picture_delay_s(dataset, camera) * fps)::int]), 0) / (brisk_speed * fps) >= "freeze".min_motion_s(dataset, camera) as has_moved
        from still_spans
        join episode_arms using (dataset, episode_index)
        left join (select dataset, camera, mount, arm as own_arm from camera_mounts) using (dataset, camera)
        -- In an episode with crossed cameras, the still one may be on the idle arm.
        left join (select dataset, episode_index, verdict not in ('UNKNOWN', dataset_verdict) as is_crossed from pairing) using (dataset, episode_index)
        where own_arm is null or own_arm = arm or is_crossed
    )
    group by clip_id, start_frame, catches_up, mount
),

others as (
    select spans.clip_id, start_frame, bool_or(block_change >= still_spans.min_leap(dataset, other.camera)) as has_moved
    from still_spans as spans
    join picture_frames as other using (dataset, episode_index)
    where other.clip_id <> spans.clip_id and frame_index >= start_frame and frame_index < end_frame
    group by all
)

select
    spans.*,
    (end_ns - start_ns) / 1e9 as duration_s,
    still_spans.uses_evidence(dataset, camera) and coalesce(robot.has_moved, false) as has_robot_moved,
    case
        when has_robot_moved and duration_s >= "freeze".critical_from_s(dataset, camera) then 'critical'
        when has_robot_moved and duration_s >= "freeze".high_from_s(dataset, camera) then 'high'
        else 'medium'
    end as severity,
    format('Frozen for {:.2f} s{}.', duration_s, if(has_robot_moved, ' while the robot moves', '')) as message
from still_spans as spans
left join robot using (clip_id, start_frame)
left join others using (clip_id, start_frame)
where not still_spans.uses_evidence(dataset, camera) or coalesce(robot.has_moved, others.has_moved and (catches_up or begins_abruptly), is_exact)
