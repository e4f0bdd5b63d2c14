-- The one way in which flagged frames become half-open intervals. One row per interval.
--
-- `flagged` names a table of frames: clip_id, variant, frame_index, timestamp_ns, frame_end_ns, value.
-- Runs up to `max_gap_s` apart become one interval. Only flagged time counts towards `min_duration_s`.
-- Both may be expressions over the columns of `clips`.
create macro intervals(flagged, min_duration_s, max_gap_s) as table
with runs as (
    select
        clip_id,
        variant,
        min(frame_index) as first_frame,
        count(*) as frames,
        min(timestamp_ns) as from_ns,
        max(frame_end_ns) as to_ns,
        sum(value) as value_sum
    from (select *, frame_index - row_number() over (partition by clip_id, variant order by frame_index) as run from query_table(flagged))
    group by clip_id, variant, run
),

marked as (
    select
        runs.*, dataset, episode_index, camera, path,
        round(min_duration_s * 1e9) as min_duration_ns,
        coalesce(from_ns - lag(to_ns) over (partition by clip_id, variant order by first_frame) > round(max_gap_s * 1e9), true) as is_first
    from runs
    join clips using (clip_id)
    where state = 'measured' and not is_depth and (max_gap_s > 0 or to_ns - from_ns >= min_duration_ns)
)

select
    dataset, episode_index, camera, clip_id, path, variant,
    min(first_frame) as start_frame,
    max(first_frame + frames) as end_frame,
    min(from_ns) as start_ns,
    max(to_ns) as end_ns,
    (end_ns - start_ns) / 1e9 as duration_s,
    sum(frames)::bigint as bad_frames,
    sum(value_sum) / bad_frames as mean_value
from (select *, sum(is_first::int) over (partition by clip_id, variant order by first_frame) as incident from marked)
group by dataset, episode_index, camera, clip_id, path, variant, incident
having sum(to_ns - from_ns) >= any_value(min_duration_ns)
