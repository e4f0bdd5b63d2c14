/*
summary = "The picture is black."
explanation = """
Nearly every pixel is below the black level: a lens cap, a dead sensor or a lost cable. A policy trained on
such frames learns to act blind.
"""
remedy = "Exclude the episode, and check the camera's cap, cable and power."
needs = "frames"

[settings]
min_black_ratio = { default = 0.99, max = 1, help = "Share of black pixels from which a frame is black." }
min_duration_s = { default = 0.5, help = "Shortest fault." }
max_gap_s = { default = 0, help = "Faults this close are one." }
*/
with flagged as (
    select clip_id, null::varchar as variant, frame_index, timestamp_ns, frame_end_ns, black_ratio as value
    from picture_frames
    where black_ratio >= black.min_black_ratio(dataset, camera)
),

limits as (
    select dataset, camera, black.min_duration_s(dataset, camera) as min_duration_s, black.max_gap_s(dataset, camera) as max_gap_s
    from cameras
)

select
    *,
    'high' as severity,
    format('Black for {:.1f} s: {:.1f}% of pixels are black.', duration_s, 100 * mean_value) as message
from intervals(flagged, limits, no_findings)
