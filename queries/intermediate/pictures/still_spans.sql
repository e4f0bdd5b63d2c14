-- One row per stretch in which a camera's picture stands still, with how it began and ended. Key: clip_id, start_frame.
-- A scene comes to rest and starts again gradually. A stalled camera stops dead, and catches up in one leap.
-- A veiled frame neither breaks a stretch nor shows how it ends, so another fault can neither hide a stall nor fake one.
create table still_spans as
with noise as (
    -- A small picture has small blocks, which average less of the encoder's noise away.
    select
        clip_id,
        "freeze".max_block_change(dataset, camera) * pow(least(greatest(640 / coalesce(width, 640), 1), 3), 0.75) as max_change
    from clips
),

quiet as (
    select clip_id, null::varchar as variant, frame_index, timestamp_ns, frame_end_ns, 1 as value
    from (
        select
            *,
            mad <= "freeze".max_mad(dataset, camera) and changed_ratio <= "freeze".max_changed_ratio(dataset, camera) as is_repeat,
            "freeze".uses_evidence(dataset, camera) as uses_evidence
        from picture_frames
        -- The widest limit of any clip spares most frames the join.
        where is_repeat or block_change <= (2.3 * "freeze".max_block_change(dataset, camera) * "freeze".keyframe_factor(dataset, camera))::float
    )
    join noise using (clip_id)
    where is_repeat or (uses_evidence and block_change <= max_change * if(is_keyframe, "freeze".keyframe_factor(dataset, camera), 1))
),

veiled as materialized (
    select * from veiled_frames
    semi join (select clip_id from clips where "freeze".uses_evidence(dataset, camera)) using (clip_id)
),

quiet_or_veiled as materialized (
    select * from quiet anti join veiled using (clip_id, frame_index)
    union all
    select clip_id, null, frame_index, timestamp_ns, frame_end_ns, 0 from veiled
),

limits as (
    select dataset, camera, "freeze".min_duration_s(dataset, camera) as min_duration_s, "freeze".max_gap_s(dataset, camera) as max_gap_s
    from cameras
),

runs as materialized (
    select * from intervals(quiet_or_veiled, limits, no_findings)
),

unveiled as (
    select
        clip_id,
        start_frame,
        min(frame_index) as first_frame,
        max(frame_index) + 1 as stop_frame,
        min(timestamp_ns) as first_ns,
        max(frame_end_ns) as stop_ns,
        count(*) as frames
    from (select * from runs where mean_value < 1)
    join quiet_or_veiled using (clip_id)
    where value = 1 and frame_index >= start_frame and frame_index < end_frame
    group by clip_id, start_frame
),

spans as materialized (
    select
        dataset,
        episode_index,
        camera,
        clip_id,
        path,
        coalesce(first_frame, runs.start_frame) as start_frame,
        coalesce(stop_frame, runs.end_frame) as end_frame,
        coalesce(first_ns, runs.start_ns) as start_ns,
        coalesce(stop_ns, runs.end_ns) as end_ns,
        (coalesce(stop_ns, runs.end_ns) - coalesce(first_ns, runs.start_ns)) / 1e9 as duration_s,
        coalesce(frames, runs.bad_frames) as bad_frames,
        coalesce(first_frame > runs.start_frame, false) as is_start_veiled,
        coalesce(stop_frame < runs.end_frame, false) as is_end_veiled
    from runs
    left join unveiled using (clip_id, start_frame)
    where runs.duration_s * mean_value >= "freeze".min_duration_s(dataset, camera) - 1e-6 and mean_value > 0
        -- A picture that hunts between repeats is veiled as often as it is still.
        and coalesce(frames > 0.6 * (stop_frame - first_frame), true)
),

around as (
    select
        clip_id,
        start_frame as span_start,
        unnest([-3, -2, -1, 0, 1, 2, 3, 4]) as place,
        if(place < 0, start_frame, end_frame) + place as frame_index
    from spans
    where "freeze".uses_evidence(dataset, camera)
),

ends as (
    -- The encoder may take a frame or two to settle. In a dim picture every change is small.
    select
        clip_id,
        span_start as start_frame,
        max(block_change / light) filter (place < 0) as change_before,
        max(block_change / light) filter (place in (0, 1)) as exit_change,
        max(block_mad) filter (place in (0, 1)) as exit_mad,
        max(block_mad) filter (place > 1) as mad_after
    from (select * from around anti join veiled using (clip_id, frame_index))
    join (select *, least(greatest(peak_gray / 128, 0.15), 1) as light from picture_frames) using (clip_id, frame_index)
    group by clip_id, span_start
),

suspects as materialized (
    select
        spans.*,
        "freeze".min_leap(dataset, camera) as leap,
        coalesce(change_before >= leap and not is_start_veiled, false) as stops_dead,
        coalesce(not is_end_veiled and exit_change >= leap and (
            exit_mad >= "freeze".min_leap_factor(dataset, camera) * coalesce(mad_after, if(end_frame + 2 >= clips.length, 0, null))
            -- In fast motion every frame differs about as much as can be, so no leap stands out.
            or (exit_change >= 2.5 * leap and change_before >= 2 * leap)
        ), false) as catches_up,
        catches_up and exit_change >= 2 * leap as leaps_far,
        is_start_veiled or start_frame <= 3 as starts_unseen
    from spans
    join (select clip_id, length from clips) as clips using (clip_id)
    left join ends using (clip_id, start_frame)
    where catches_up or not "freeze".uses_evidence(dataset, camera) or (
        (is_end_veiled or (end_frame >= clips.length and (stops_dead or starts_unseen)))
        and duration_s >= 2 * "freeze".min_duration_s(dataset, camera)
    )
),

exactness as (
    -- Slow motion before a stall is as quiet as a noisy encoder's repeats. The stall begins where exact repeats take over.
    select
        clip_id,
        start_frame,
        frame_index,
        timestamp_ns,
        sum(if(least(block_mad, if(is_keyframe, block_mad_two_back, null)) <= "freeze".max_block_mad(suspects.dataset, suspects.camera), 1, -2))
            over (partition by clip_id, start_frame order by frame_index desc) as score
    from suspects
    join picture_frames using (clip_id)
    where frame_index >= start_frame and frame_index < end_frame and "freeze".uses_evidence(suspects.dataset, suspects.camera)
),

repeats as (
    select
        clip_id,
        start_frame,
        arg_max(frame_index, (score, -frame_index)) as first_repeat,
        arg_max(timestamp_ns, (score, -frame_index)) as first_repeat_ns
    from exactness
    group by clip_id, start_frame
),

trimmed as (
    select
        *,
        (end_ns - first_repeat_ns) / 1e9 >= "freeze".min_duration_s(dataset, camera) as has_repeats,
        coalesce(has_repeats and not stops_dead and first_repeat > start_frame + 3, false) as is_trimmed
    from suspects
    left join repeats using (clip_id, start_frame)
)

select
    dataset,
    episode_index,
    camera,
    clip_id,
    path,
    if(is_trimmed, first_repeat, start_frame) as start_frame,
    end_frame,
    if(is_trimmed, first_repeat_ns, start_ns) as start_ns,
    end_ns,
    (end_ns - if(is_trimmed, first_repeat_ns, start_ns)) / 1e9 as duration_s,
    if(is_trimmed, end_frame - first_repeat, bad_frames) as bad_frames,
    starts_unseen,
    stops_dead,
    catches_up,
    leaps_far
from trimmed
where catches_up or coalesce(has_repeats and not is_trimmed, true)
