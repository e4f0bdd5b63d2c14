/*
summary = "A video's own frame times are uneven."
explanation = """
Within an episode, frames should start at its first row, follow strictly, and be 1 / fps apart. A gap where
every row still has a frame is a pause of the camera; where rows lack frames, frames-missing reports that
instead.
"""
remedy = "Look at the frames around the gap. `rayqc export dataset` retimes them evenly."
needs = "container"
mended_by_export = true
covers_episode = true
explained_by = ["frames-missing"]

[settings]
max_step_error_s = { default = 0.002, help = "How much steps may differ, and the start be off." }
min_gap_steps = { default = 1.5, min = 1, help = "A step of this many frame times is a gap." }
*/
with judged as (
    select
        *,
        frame_timing.max_step_error_s(dataset, camera) as limit_s,
        case
            when min_step_s <= 0 then 'not increasing'
            when max_step_s >= frame_timing.min_gap_steps(dataset, camera) / fps and max_step_s - min_step_s > limit_s then 'gaps'
            when max_step_s - min_step_s > limit_s then 'uneven'
            when abs(first_s) > limit_s then 'late start'
        end as variant
    from clips
    where variant is not null
),

steps as (
    select clip_id, step_s, frames - 1 as times, frames_before + 1 as row from clip_steps semi join judged using (clip_id)
    union all
    select clip_id, step_after_s, 1, frames_before + frames from clip_steps semi join judged using (clip_id)
),

worst as (
    select
        clip_id,
        first(row order by abs(step_s - 1 / fps) desc, row) as worst_row,
        sum(times) filter (step_s >= frame_timing.min_gap_steps(dataset, camera) / fps) as gaps
    from steps
    join judged using (clip_id)
    where step_s is not null
    group by clip_id
)

select
    dataset,
    episode_index,
    camera,
    path,
    variant,
    'medium' as severity,
    if(variant = 'late start', 0, worst_row) as start_frame,
    start_frame + 1 as end_frame,
    if(
        variant = 'late start',
        format('The first frame is at {:.4g} s; expected 0.', first_s),
        format(
            'Frames are {:.4g} to {:.4g} s apart; expected {:.4g} s. Gaps: {}, with {:.3g} s unaccounted.',
            min_step_s, max_step_s, 1 / fps, coalesce(gaps, 0), unaccounted_s
        )
    ) as message
from judged
left join worst using (clip_id)
