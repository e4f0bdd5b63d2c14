/*
summary = "The picture stands still."
explanation = "Frames repeat."
remedy = "Look at the frames. Check the camera's USB bandwidth and the recorder's load."

[settings]
max_mad = { default = 0.01, help = "mad up to which a frame repeats the last." }
max_changed_ratio = { default = 1e-6, max = 1, help = "changed_ratio up to which a frame repeats the last." }
min_duration_s = { default = 1.0, help = "Shortest fault." }
max_gap_s = { default = 0, help = "Faults this close are one." }
*/
with flagged as (
    select clip_id, null::varchar as variant, frame_index, timestamp_ns, frame_end_ns, mad as value
    from picture_frames
    where mad <= "freeze".max_mad(dataset, camera) and changed_ratio <= "freeze".max_changed_ratio(dataset, camera)
),

limits as (
    select
        dataset,
        camera,
        "freeze".min_duration_s(dataset, camera) as min_duration_s,
        "freeze".max_gap_s(dataset, camera) as max_gap_s
    from cameras
),

owners as (from rule_black union all by name from rule_exposure union all by name from rule_blur)

select
    *,
    'medium' as severity,
    format('Frozen for {:.1f} s.', duration_s) as message
from intervals(flagged, limits, owners)
