/*
summary = "The picture is too dark or too bright, or its brightness hunts."
explanation = "Reported apart as dark, bright and hunting."
remedy = "Look at the frames. Fix the camera's exposure and the lighting."

[settings]
min_black_ratio = { default = 0.75, max = 1, help = "Share of black pixels from which a frame is dark." }
min_bright_ratio = { default = 0.75, max = 1, help = "Share of clipped pixels from which a frame is bright." }
min_gray_step = { default = 20, help = "Jump of mean_gray between frames from which exposure hunts." }
min_duration_s = { default = 0.5, help = "Shortest fault." }
max_gap_s = { default = 0, help = "Faults this close are one." }
*/
with flagged as (
    select clip_id, 'dark' as variant, frame_index, timestamp_ns, frame_end_ns, black_ratio as value
    from picture_frames
    where black_ratio >= exposure.min_black_ratio(dataset, camera)
    union all
    select clip_id, 'bright', frame_index, timestamp_ns, frame_end_ns, bright_ratio
    from picture_frames
    where bright_ratio >= exposure.min_bright_ratio(dataset, camera)
    union all
    select clip_id, 'hunting', frame_index, timestamp_ns, frame_end_ns, abs(gray_step)
    from picture_frames
    where abs(gray_step) >= exposure.min_gray_step(dataset, camera)
),

limits as (
    select
        dataset,
        camera,
        exposure.min_duration_s(dataset, camera) as min_duration_s,
        exposure.max_gap_s(dataset, camera) as max_gap_s
    from cameras
),

owners as (from rule_black)

select
    *,
    'medium' as severity,
    case variant
        when 'dark' then format('Too dark for {:.1f} s: {:.0f}% of pixels are black.', duration_s, 100 * mean_value)
        when 'bright' then format('Too bright for {:.1f} s: {:.0f}% of pixels clip.', duration_s, 100 * mean_value)
        else format('Exposure hunts for {:.1f} s, by {:.0f} gray levels a frame.', duration_s, mean_value)
    end as message
from intervals(flagged, limits, owners)
