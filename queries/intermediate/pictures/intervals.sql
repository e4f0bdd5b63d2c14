-- The one way in which flagged frames become half-open intervals. One row per interval.
--
-- `flagged` names a table of frames: clip_id, variant, frame_index, timestamp_ns, frame_end_ns, value.
-- `limits` gives min_duration_s and max_gap_s for each dataset and camera.
-- `owners` holds stretches whose frames are taken out first. A rule gives `no_findings`; the reference's ownership uses it.
--
-- Runs up to max_gap_s apart become one interval. Only flagged time counts towards min_duration_s.
create macro intervals(flagged, limits, owners) as table
with owned as (
    select
        clips.clip_id,
        owner.start_frame,
        owner.end_frame
    from query_table(owners) as owner
    join clips using (dataset, episode_index, camera)
),

free as (
    select
        frame.*,
        frame_index - row_number() over (partition by clip_id, variant order by frame_index) as run
    from query_table(flagged) as frame
    anti join owned
        on frame.clip_id = owned.clip_id and frame.frame_index >= start_frame and frame.frame_index < end_frame
),

runs as (
    select
        clip_id,
        variant,
        min(frame_index) as start_frame,
        max(frame_index) + 1 as end_frame,
        min(timestamp_ns) as start_ns,
        max(frame_end_ns) as end_ns,
        sum(value) as value_sum,
        sum(abs(value)) as size_sum
    from free
    group by clip_id, variant, run
),

judged as (
    select
        clips.clip_id,
        round(bound.min_duration_s * 1e9) as min_duration_ns,
        round(bound.max_gap_s * 1e9) as max_gap_ns
    from clips
    join query_table(limits) as bound using (dataset, camera)
    where clips.state = 'measured' and not clips.is_depth
),

marked as (
    select
        runs.*,
        min_duration_ns,
        coalesce(start_ns - lag(end_ns) over in_order > max_gap_ns, true) as is_first
    from runs
    join judged using (clip_id)
    where max_gap_ns > 0 or end_ns - start_ns >= min_duration_ns
    window in_order as (partition by clip_id, variant order by start_frame)
),

numbered as (
    select
        *,
        sum(is_first::int) over (partition by clip_id, variant order by start_frame) as incident
    from marked
),

merged as (
    select
        clip_id,
        variant,
        min(start_frame) as start_frame,
        max(end_frame) as end_frame,
        min(start_ns) as start_ns,
        max(end_ns) as end_ns,
        sum(end_frame - start_frame)::bigint as bad_frames,
        sum(value_sum) as value_sum,
        sum(size_sum) as size_sum
    from numbered
    group by clip_id, variant, incident
    having sum(end_ns - start_ns) >= any_value(min_duration_ns)
)

select
    dataset,
    episode_index,
    camera,
    clip_id,
    path,
    variant,
    start_frame,
    end_frame,
    start_ns,
    end_ns,
    (end_ns - start_ns) / 1e9 as duration_s,
    bad_frames,
    value_sum / bad_frames as mean_value,
    size_sum / bad_frames as mean_size
from merged
join clips using (clip_id)
