-- One row per run of equal steps between a clip's frames, from the container's index.
-- Key: clip_id, position. Times count from the clip's start; `frames_before` counts its frames before the run.
create table clip_steps as
with windows as (
    select
        dataset,
        path,
        clips.clip_id,
        clips.from_s,
        least(1 / clips.fps, video_files.usual_step_s) / 2 as slack_s,
        clips.from_s - slack_s as low_s,
        coalesce(clips.end_s, 'infinity') - slack_s as high_s
    from declared_clips as clips
    join video_files using (dataset, path)
),

clipped as (
    select
        clip_id,
        step_s,
        if(step_s = 0, 0, greatest(0, ceil((low_s - first_s) / step_s)))::bigint as skipped,
        if(step_s = 0, frames, least(frames, ceil((high_s - first_s) / step_s)))::bigint - skipped as taken,
        position + skipped as first_position,
        first_s + skipped * step_s - from_s as start_s
    from windows
    join frame_runs using (dataset, path)
    where last_s >= low_s and first_s < high_s
)

select
    clip_id,
    first_position as position,
    first_position - min(first_position) over (partition by clip_id) as frames_before,
    taken as frames,
    start_s as first_s,
    start_s + (taken - 1) * step_s as last_s,
    if(taken > 1, step_s, null) as step_s,
    lead(start_s) over (partition by clip_id order by first_position) - last_s as step_after_s
from clipped
where taken > 0
