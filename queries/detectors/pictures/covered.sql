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
high_from_s = { default = 2, help = "Duration from which it is high." }
min_duration_s = { default = 0.5, help = "Shortest fault." }
max_gap_s = { default = 0, help = "Faults this close are one." }
*/
with flagged as (
    select clip_id, null::varchar as variant, frame_index, timestamp_ns, frame_end_ns, mean_gray as value
    from picture_frames
    where edge_strength <= covered.max_edge_strength(dataset, camera)::float
        and contrast <= covered.max_contrast(dataset, camera)
        and peak_gray >= covered.min_peak_gray(dataset, camera)
        and (mean_gray < 240 or edge_strength < 3)
),

limits as (
    select dataset, camera, covered.min_duration_s(dataset, camera) as min_duration_s, covered.max_gap_s(dataset, camera) as max_gap_s
    from cameras
)

select
    *,
    if(duration_s >= covered.high_from_s(dataset, camera), 'high', 'medium') as severity,
    format('One flat colour, gray {:.0f}, for {:.1f} s.', mean_value, duration_s) as message
from intervals(flagged, limits, no_findings)
