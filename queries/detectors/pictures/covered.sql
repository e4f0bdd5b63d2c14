/*
summary = "The picture is one flat colour: a covered lens, or a camera that sends no signal."
explanation = """
It has no edge and no contrast, yet is neither dark nor merely overexposed. A wrist camera can press against a plain
object for a moment, so only a long stretch excludes the episode.
"""
remedy = "Look at the frames, and clear the lens."
needs = "scenes"
explained_by = ["black"]
in_reference = false

[settings]
max_edge_strength = { default = 16, help = "Gray levels that the strongest edge may span." }
max_contrast = { default = 8, help = "Standard deviation of the thumbnail, in gray levels." }
min_peak_gray = { default = 28, help = "A darker picture is left to exposure." }
max_mean_gray = { default = 240, help = "So is a brighter one, unless it is wholly blank." }
high_from_s = { default = 2, help = "Duration from which it is high." }
min_duration_s = { default = 0.5, help = "Shortest fault." }
max_gap_s = { default = 0, help = "Faults this close are one." }
*/
with flagged as (
    select *, null::varchar as variant, mean_gray as value
    from picture_frames
    where edge_strength <= covered.max_edge_strength(dataset, camera)::float
        and contrast <= covered.max_contrast(dataset, camera)
        and peak_gray >= covered.min_peak_gray(dataset, camera)
        and (mean_gray <= covered.max_mean_gray(dataset, camera) or edge_strength = 0)
)

select
    *,
    if(duration_s >= covered.high_from_s(dataset, camera), 'high', 'medium') as severity,
    format('One flat colour, gray {:.0f}, for {:.1f} s.', mean_value, duration_s) as message
from intervals(flagged, covered.min_duration_s(dataset, camera), covered.max_gap_s(dataset, camera))
