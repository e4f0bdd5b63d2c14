/*
summary = "The picture is too dark or too bright, or its brightness hunts."
explanation = """
Dark and bright are first absolute: most pixels are black, or most clip. A picture also counts when it is far
from its camera's norm, given one more sign that the scene is not the cause: the camera is fixed, the whole
episode is so, or the brightness stepped there from one frame to the next. A wrist camera that moves from a
dark table to a white plate does none of these.

Hunting is brightness that goes up and down. All of the picture must change in one direction at once, which a
moving scene does not.
"""
remedy = "Look at the frames. Fix the camera's exposure, and the lighting."
needs = "frames"
explained_by = ["black", "covered", "interleaved"]

[settings]
min_black_ratio = { default = 0.75, max = 1, help = "Share of black pixels from which a frame is dark." }
min_bright_ratio = { default = 0.75, max = 1, help = "Share of clipped pixels from which a frame is bright." }
uses_norm = { default = true, reference = false, help = "Whether the next four apply." }
max_peak_gray = { default = 42, max = 255, help = "Dark if no block of the picture is brighter." }
max_peak_share = { default = 0.3, max = 1, help = "Dark if the brightest block is this share of the camera's usual." }
min_extra_bright_ratio = { default = 0.25, max = 1, help = "Bright if this share of pixels more than usual clips." }
min_gain_step = { default = 1.25, min = 1, help = "Factor by which brightness must step, or exceed the usual." }
min_gray_step = { default = 3, reference = 20, help = "Change of mean_gray between frames that can be hunting." }
min_step_share = { default = 0.04, reference = 0, help = "The same, as a share of mean_gray." }
min_step_uniformity = { default = 0.75, reference = 0, max = 1, help = "The same, as a share of block_mad." }
min_hunting_steps = { default = 4, reference = 1, help = "Fewest such changes." }
max_hunting_pause_s = { default = 0.35, reference = 0, help = "Longest pause between them." }
max_hunting_drift = { default = 0.5, reference = 1, max = 1, help = "Their sum over the sum of their sizes; 1 allows a fade." }
min_duration_s = { default = 0.5, help = "Shortest fault." }
max_gap_s = { default = 0, help = "Faults this close are one." }
*/
with steps as (
    select clip_id, frame_index, unnest(['dark', 'bright']) as variant, unnest([-gain, gain]) as size
    from (
        select clip_id, frame_index, dataset, camera, ln((mean_gray + 1) / greatest(mean_gray - gray_step + 1, 1)) as gain
        from picture_frames
        where (gray_step >= 10 or gray_step <= -10) and abs(gray_step) >= 0.7 * block_mad and exposure.uses_norm(dataset, camera)
    )
    where abs(gain) >= ln(exposure.min_gain_step(dataset, camera))
),

watched as (
    select clip_id, variant, start_frame, end_frame, true as has_stepped, usual_gray, usual_peak_gray, usual_bright_ratio
    from between_steps(steps)
    join clip_pictures using (clip_id)
    union all
    select clip_id, unnest(['dark', 'bright']), 0, frames + (1 << 20), false, usual_gray, usual_peak_gray, usual_bright_ratio
    from clip_pictures
    where exposure.uses_norm(dataset, camera)
        and (is_fixed or peak_gray <= greatest(exposure.max_peak_gray(dataset, camera), exposure.max_peak_share(dataset, camera) * usual_peak_gray))
),

graded as not materialized (
    select
        *,
        black_ratio >= exposure.min_black_ratio(dataset, camera) as is_dark,
        bright_ratio >= exposure.min_bright_ratio(dataset, camera) as is_bright,
        exposure.uses_norm(dataset, camera) and not is_dark and not is_bright as needs_norm
    from picture_frames
),

-- One test a scan, in the column's own type, so that each can skip files by their statistics.
flagged as (
    select clip_id, 'dark' as variant, frame_index, timestamp_ns, frame_end_ns, mean_gray as value from graded where is_dark
    union all
    select clip_id, 'bright', frame_index, timestamp_ns, frame_end_ns, mean_gray from graded where is_bright and not is_dark
    union all
    select distinct clip_id, variant, frame_index, timestamp_ns, frame_end_ns, mean_gray
    from graded
    join watched using (clip_id)
    where needs_norm and variant = 'dark' and frame_index >= start_frame and frame_index < end_frame
        and peak_gray <= greatest(exposure.max_peak_gray(dataset, camera), 255 * exposure.max_peak_share(dataset, camera))::float
        and peak_gray <= greatest(exposure.max_peak_gray(dataset, camera), exposure.max_peak_share(dataset, camera) * usual_peak_gray)
    union all
    select distinct clip_id, variant, frame_index, timestamp_ns, frame_end_ns, mean_gray
    from graded
    join watched using (clip_id)
    where needs_norm and variant = 'bright' and frame_index >= start_frame and frame_index < end_frame
        and bright_ratio >= exposure.min_extra_bright_ratio(dataset, camera) and mean_gray >= 0.9 * usual_gray
        and (has_stepped or (
            bright_ratio >= exposure.min_extra_bright_ratio(dataset, camera) + usual_bright_ratio
            and mean_gray >= exposure.min_gain_step(dataset, camera) * usual_gray
        ))
),

jumping as (
    select clip_id, 'hunting' as variant, frame_index, timestamp_ns, frame_end_ns, gray_step as value
    from picture_frames
    where (gray_step >= exposure.min_gray_step(dataset, camera)::float or gray_step <= -exposure.min_gray_step(dataset, camera)::float)
        and abs(gray_step) >= exposure.min_step_share(dataset, camera) * mean_gray
        and abs(gray_step) >= exposure.min_step_uniformity(dataset, camera) * coalesce(block_mad, 0)
),

limits as (
    select dataset, camera, exposure.min_duration_s(dataset, camera) as min_duration_s, exposure.max_gap_s(dataset, camera) as max_gap_s
    from cameras
),

hunting_limits as (
    select dataset, camera, 0 as min_duration_s, greatest(max_gap_s, exposure.max_hunting_pause_s(dataset, camera)) as max_gap_s
    from limits
),

hunting as (
    select * from intervals(jumping, hunting_limits, no_findings)
    where duration_s >= exposure.min_duration_s(dataset, camera)
        and bad_frames >= exposure.min_hunting_steps(dataset, camera)
        and abs(mean_value) <= exposure.max_hunting_drift(dataset, camera) * mean_size
)

select
    *,
    'medium' as severity,
    case variant
        when 'hunting' then format('Exposure hunts for {:.1f} s, in steps of {:.0f} gray levels.', duration_s, mean_size)
        else format('Too {} for {:.1f} s: mean gray {:.0f}.', variant, duration_s, mean_value)
    end as message
from (from intervals(flagged, limits, no_findings) union all from hunting)
