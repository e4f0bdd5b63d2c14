/*
summary = "The picture is out of focus."
explanation = "The Laplacian's variance is low."
remedy = "Look at the frames. Clean the lens and fix its focus."

[settings]
max_lap_var = { default = 12, help = "lap_var up to which a frame is blurred." }
min_duration_s = { default = 0.4, help = "Shortest fault." }
max_gap_s = { default = 0, help = "Faults this close are one." }
*/
with flagged as (
    select clip_id, null::varchar as variant, frame_index, timestamp_ns, frame_end_ns, lap_var as value
    from picture_frames
    where lap_var <= blur.max_lap_var(dataset, camera)
),

limits as (
    select
        dataset,
        camera,
        blur.min_duration_s(dataset, camera) as min_duration_s,
        blur.max_gap_s(dataset, camera) as max_gap_s
    from cameras
),

owners as (from rule_black union all by name from rule_exposure)

select
    *,
    'medium' as severity,
    format('Blurred for {:.1f} s: lap_var {:.1f}.', duration_s, mean_value) as message
from intervals(flagged, limits, owners)
