/*
summary = "The picture stands still while the world moves."
explanation = """
A stalled camera repeats its last picture. Encoding adds noise to the repeats, most on keyframes, so stillness
is judged on a thumbnail. But a still scene, an idle arm's wrist view and a noise-free render are as still, so
a freeze needs evidence.

The picture must catch up in a leap, or stop dead and stay so, or never move at all; a step of light
or focus may hide its end. And the robot must have
moved meanwhile: for a wrist camera, the arm that it rides on. Another camera's motion stands in for the
robot's. A long leap, or any where there is neither to ask, decides alone.

With the robot moving, a freeze is graded by its duration. Otherwise it is medium.
"""
remedy = "Exclude a long freeze. Check the camera's USB bandwidth and the recorder's load."
needs = "frames"
explained_by = ["black", "covered", "low-frame-rate"]

[settings]
max_mad = { default = 0.01, help = "A frame repeats the last up to this mad, and:" }
max_changed_ratio = { default = 1e-6, max = 1, help = "up to this changed_ratio." }
uses_evidence = { default = true, reference = false, help = "Whether the settings down to critical_from_s apply." }
max_block_mad = { default = 0.03, help = "block_mad up to which a repeat is exact, which marks where a stall begins." }
max_block_change = { default = 3, help = "A frame is also still if no block changes by more gray levels, at 640 wide." }
keyframe_factor = { default = 1.8, min = 1, help = "How many times that a keyframe may change." }
min_leap = { default = 40, help = "block_change of a leap, in gray levels." }
min_leap_factor = { default = 1.8, help = "block_mad of a leap over that of the frames after it." }
min_motion_s = { default = 0.05, help = "An arm has moved if it went as far as in this long at its brisk speed." }
high_from_s = { default = 2, help = "Duration from which it is high." }
critical_from_s = { default = 5, help = "Duration from which it is critical." }
min_duration_s = { default = 0.5, reference = 1.0, help = "Shortest fault." }
max_gap_s = { default = 0, help = "Faults this close are one." }
*/
with by_arm as (
    select
        suspects.clip_id,
        start_frame,
        camera_mounts.arm as mounted_on,
        camera_mounts.mount,
        -- A healthy picture trails the joints a little, so the last moments do not count.
        list_sum(speed[start_frame + 1:end_frame - round(0.15 * fps)::int]) / (brisk_speed * fps) >= "freeze".min_motion_s(suspects.dataset, suspects.camera) as has_moved
    from still_spans as suspects
    join episode_arms using (dataset, episode_index)
    left join camera_mounts using (dataset, camera)
    where camera_mounts.arm is null or camera_mounts.arm = episode_arms.arm
),

robot as (
    select
        clip_id,
        start_frame,
        coalesce(bool_or(has_moved), false) as has_any_moved,
        -- A camera that may ride on any arm has surely moved only if they all have.
        coalesce(if(any_value(mount) = 'fixed', bool_or(has_moved), bool_and(has_moved)), false) as has_surely_moved
    from by_arm
    group by clip_id, start_frame
),

others as (
    select suspects.clip_id, start_frame, max(block_change) >= "freeze".min_leap(suspects.dataset, suspects.camera) as has_moved
    from still_spans as suspects
    join picture_frames as other using (dataset, episode_index)
    where other.clip_id <> suspects.clip_id and frame_index >= start_frame and frame_index < end_frame
        and "freeze".uses_evidence(suspects.dataset, suspects.camera)
    group by suspects.clip_id, start_frame, suspects.dataset, suspects.camera
),

judged as (
    select
        suspects.*,
        "freeze".uses_evidence(dataset, camera) and if(catches_up or stops_dead, has_any_moved, has_surely_moved) as has_robot_moved,
        case
            when not "freeze".uses_evidence(dataset, camera) or has_robot_moved or leaps_far then true
            when catches_up or stops_dead then coalesce(others.has_moved, robot.clip_id is null)
            else starts_unseen and robot.clip_id is null and others.clip_id is null
        end as is_frozen
    from still_spans as suspects
    left join robot using (clip_id, start_frame)
    left join others using (clip_id, start_frame)
    -- In an episode with crossed cameras, the still one may be on the idle arm.
    where catches_up or stops_dead or not "freeze".uses_evidence(dataset, camera)
        or (dataset, episode_index) not in (select (dataset, episode_index) from pairing where verdict not in ('UNKNOWN', dataset_verdict))
)

select
    *,
    case
        when has_robot_moved and duration_s >= "freeze".critical_from_s(dataset, camera) then 'critical'
        when has_robot_moved and duration_s >= "freeze".high_from_s(dataset, camera) then 'high'
        else 'medium'
    end as severity,
    format('Frozen for {:.2f} s{}.', duration_s, if(has_robot_moved, ' while the robot moves', '')) as message
from judged
where is_frozen
