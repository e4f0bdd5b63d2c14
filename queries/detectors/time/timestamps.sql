/*
summary = "Row timestamps are off the grid of 1 / fps."
explanation = """
They should start at 0, rise strictly, and step by 1 / fps. LeRobot's own are made up and always do. Writers
that store the wall clock do not, and the official loader then finds no frame at the time that a row asks for.
With one frame for each row nothing is lost, though gaps are real pauses in the recording.
"""
remedy = "`rayqc export dataset` resamples the rows onto true time. Or train with the --tolerance_s that is given."
needs = "timestamps"
mended_by_export = true
covers_episode = true

[settings]
max_step_error_s = { default = 0.002, help = "How far a step may be from 1 / fps, and the start from 0." }
min_gap_steps = { default = 1.5, min = 1, help = "A step of this many frame times is a gap." }
*/
with judged as (
    select
        rows.* exclude (max_grid_error_s),
        timestamps.max_step_error_s(rows.dataset) as limit_s,
        -- Steps that match the video are a wrong fps, which rate-mismatch reports.
        if(abs((rows - 1) / nullif(last_s - first_s, 0) / video_fps - 1) < 1e-4, video_fps, fps) as rate,
        last_s - first_s - (rows - 1) / rate as unaccounted_s,
        case
            when max_grid_error_s is null then 'not finite'
            when min_step_s <= 0 then 'not increasing'
            when max_step_s >= timestamps.min_gap_steps(rows.dataset) / rate then 'gaps'
            when abs(unaccounted_s) > limit_s and abs(unaccounted_s) > (max_step_s - min_step_s) then 'rate'
            when greatest(max_step_s - 1 / rate, 1 / rate - min_step_s) > limit_s then 'uneven'
            when abs(first_s) > limit_s then 'late start'
        end as variant
    from episode_rows as rows
    left join (select dataset, episode_index, arg_min(video_fps, camera) as video_fps from video_rates group by all) using (dataset, episode_index)
    where has_timestamps
),

stepped as (
    select
        judged.*,
        list_transform(range(1, judged.rows), lambda row: stored.timestamps[row + 1] - stored.timestamps[row]) as steps_s,
        timestamps.min_gap_steps(judged.dataset) / rate as gap_s,
        len(list_filter(steps_s, lambda step_s: step_s >= gap_s)) as gaps,
        case variant
            when 'not finite' then list_position(list_transform(stored.timestamps, lambda value: value is null), true) - 1
            when 'not increasing' then list_position(steps_s, list_min(steps_s))
            when 'gaps' then list_position(steps_s, list_max(steps_s))
        end as worst_row
    from judged
    join row_timestamps as stored using (record_key, episode_index)
    where variant is not null
)

select
    dataset,
    episode_index,
    path,
    variant,
    'medium' as severity,
    worst_row as start_frame,
    worst_row + 1 as end_frame,
    loader_effect,
    tolerance_s,
    concat_ws(
        ' ',
        case
            when variant = 'not finite' then format('The timestamp of row {} is not a finite number.', worst_row)
            when variant = 'not increasing' then format('Timestamps step by {:.4g} s at row {}; expected {:.4g} s.', min_step_s, worst_row, 1 / fps)
            when variant <> 'late start' then format(
                'Timestamps run at {:.4g} Hz against fps {:.5g}, in steps of {:.4g} to {:.4g} s, which leaves {:.3g} s unaccounted.',
                (rows - 1) / (last_s - first_s), fps, min_step_s, max_step_s, unaccounted_s
            )
        end,
        if(gaps > 0, format('Gaps: {}, the largest {:.3g} s.', gaps, max_step_s), null),
        if(abs(first_s) > limit_s, format('The first timestamp is {:.4g} s; expected 0.', first_s), null),
        consequence
    ) as message
from stepped
left join episode_lookups using (dataset, episode_index)
