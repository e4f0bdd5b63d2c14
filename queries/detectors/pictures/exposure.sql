/*
summary = "The picture is too dark or too bright, or its brightness hunts."
explanation = """
The camera has lost the shadows or the highlights, and the scene is not the cause. That is so where most pixels are
black or clip. Short of that, a picture must be far from its camera's norm while the camera is fixed, or for the whole
episode, or from one step of light to the next. A wrist camera that moves from a dark table to a white plate does none
of these. Hunting is light that steps up and down, as the `hunting_spans` view has it.
"""
remedy = "Look at the frames. Fix the camera's exposure, and the lighting."
needs = "frames"
explained_by = ["black", "covered", "interleaved"]

[settings]
min_black_ratio = { default = 0.75, max = 1, help = "Share of black pixels from which a frame is dark." }
min_bright_ratio = { default = 0.75, max = 1, help = "Share of clipped pixels from which a frame is bright." }
max_peak_gray = { default = 42, reference = 0, max = 255, help = "Dark if no block of the picture is brighter." }
max_peak_share = { default = 0.3, reference = 0, max = 1, help = "Dark if the brightest block is this share of the camera's usual." }
min_extra_bright_ratio = { default = 0.25, reference = 1, max = 1, help = "Bright if this share of pixels more than usual clips." }
min_gray_step = { default = 3, reference = 20, help = "Change of mean_gray between frames that can be a step of light." }
min_duration_s = { default = 0.5, help = "Shortest fault." }
max_gap_s = { default = 0, help = "Faults this close are one." }
*/
with steps as (
    select clip_id, frame_index, unnest(['dark', 'bright']) as variant, unnest([-gain, gain]) as size from light_steps where is_large
),

watched as (
    select clip_id, variant, start_frame, end_frame from between_steps(steps)
    union all
    select clip_id, unnest(['dark', 'bright']), 0, 1 << 30 from light_norms where applies_throughout
),

graded as not materialized (
    select *, black_ratio >= exposure.min_black_ratio(dataset, camera) as is_black, bright_ratio >= exposure.min_bright_ratio(dataset, camera) as is_clipped
    from picture_frames
),

flagged as (
    -- Each test stands alone, so that a scan can skip files by their statistics.
    select distinct clip_id, variant, frame_index, timestamp_ns, frame_end_ns, mean_gray as value,
        if(variant = 'dark' and not is_black, peak_gray, null) as peak_gray, if(variant = 'dark', black_ratio, bright_ratio) as lost_ratio
    from (
        select *, 'dark' as variant from graded where is_black
        union all
        select *, 'bright' from graded where is_clipped and not is_black
        union all
        select graded.*, variant from graded join (from watched join light_norms using (clip_id) where variant = 'dark') using (clip_id)
        where peak_gray <= dark_up_to::float and frame_index >= start_frame and frame_index < end_frame and not is_clipped
        union all
        select graded.*, variant from graded join (from watched join light_norms using (clip_id) where variant = 'bright') using (clip_id)
        where bright_ratio >= bright_from and frame_index >= start_frame and frame_index < end_frame and not is_black
    )
)

select
    spans.*,
    'medium' as severity,
    case
        when variant = 'hunting' then format('Exposure hunts for {:.1f} s, in steps of {:.0f} gray levels.', duration_s, mean_value)
        when is_dim then format('Too dark for {:.1f} s: its brightest block has peak_gray {:.0f}.', duration_s, peak_gray)
        else format('Too {} for {:.1f} s: {:.0f}% of pixels {}.', variant, duration_s, 100 * lost_ratio, if(variant = 'dark', 'are black', 'clip'))
    end as message
from (from intervals(flagged, exposure.min_duration_s(dataset, camera), exposure.max_gap_s(dataset, camera)) union all from hunting_spans) as spans,
lateral (
    select avg(peak_gray) as peak_gray, avg(lost_ratio) as lost_ratio, 2 * count(flagged.peak_gray) > count(*) as is_dim
    from flagged
    where clip_id = spans.clip_id and variant = spans.variant and frame_index between spans.start_frame and spans.end_frame - 1
)
