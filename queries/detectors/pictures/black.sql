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
    select *, null::varchar as variant, black_ratio as value
    from picture_frames
    where black_ratio >= black.min_black_ratio(dataset, camera)
)

select
    *,
    'high' as severity,
    format('Black for {:.1f} s: {:.1f}% of pixels are black.', duration_s, 100 * mean_value) as message
from intervals(flagged, black.min_duration_s(dataset, camera), black.max_gap_s(dataset, camera))
