-- One row per stretch in which a camera's picture stands still, with how it began and ended. Key: clip_id, start_frame.
-- A scene comes to rest and starts again gradually. A stalled camera stops dead, and catches up in one leap.
create table still_spans as
with noise as (
    -- A small picture has small blocks, which average less of the encoder's noise away.
    select
        clip_id,
        "freeze".max_block_change(dataset, camera) * pow(least(greatest(640 / coalesce(width, 640), 1), 3), 0.75) as max_change
    from clips
),

quiet as (
    select clip_id, null::varchar as variant, frame_index, timestamp_ns, frame_end_ns, mad as value
    from (
        select *, mad <= "freeze".max_mad(dataset, camera) and changed_ratio <= "freeze".max_changed_ratio(dataset, camera) as is_repeat
        from picture_frames
        -- The widest limit of any clip spares most frames the join.
        where is_repeat or block_change <= (2.3 * "freeze".max_block_change(dataset, camera) * "freeze".keyframe_factor(dataset, camera))::float
    )
    join noise using (clip_id)
    where is_repeat
        or ("freeze".uses_evidence(dataset, camera)
            and block_change <= max_change * if(is_keyframe, "freeze".keyframe_factor(dataset, camera), 1))
),

limits as (
    select dataset, camera, "freeze".min_duration_s(dataset, camera) as min_duration_s, "freeze".max_gap_s(dataset, camera) as max_gap_s
    from cameras
),

owners as materialized (
    select dataset, episode_index, camera, start_frame, end_frame
    from (
        from rule_black
        union all by name from rule_covered
        union all by name from rule_exposure
        union all by name from rule_interleaved
        union all by name from rule_blur
        union all by name from rule_low_frame_rate
    )
),

spans as materialized (
    select * from intervals(quiet, limits, owners)
),

around as (
    select
        dataset,
        episode_index,
        camera,
        clip_id,
        start_frame as span_start,
        unnest([-3, -2, -1, 0, 1, 2, 3, 4]) as place,
        if(place < 0, start_frame, end_frame) + place as frame_index
    from spans
    where "freeze".uses_evidence(dataset, camera)
),

ends as (
    -- The encoder may take a frame or two to settle, and the steps of another fault say nothing of this one.
    select
        clip_id,
        span_start as start_frame,
        max(block_change) filter (place < 0) as change_before,
        max(block_change) filter (place in (0, 1)) as exit_change,
        max(block_mad) filter (place in (0, 1)) as exit_mad,
        max(block_mad) filter (place > 1) as mad_after
    from (
        select * from around
        anti join owners
            on around.dataset = owners.dataset and around.episode_index = owners.episode_index and around.camera = owners.camera
            and frame_index between owners.start_frame - 1 and owners.end_frame + 1
    )
    join picture_frames using (clip_id, frame_index)
    group by clip_id, span_start
),

suspects as materialized (
    select
        spans.*,
        "freeze".min_leap(dataset, camera) as leap,
        coalesce(change_before >= leap, false) as stops_dead,
        coalesce(exit_change >= leap and (
            exit_mad >= "freeze".min_leap_factor(dataset, camera) * coalesce(mad_after, 0)
            -- In fast motion every frame differs about as much as can be, so no leap stands out.
            or (exit_change >= 2.5 * leap and change_before >= 2 * leap)
        ), false) as catches_up,
        catches_up and exit_change >= 2 * leap as leaps_far
    from spans
    join (select clip_id, length from clips) as clips using (clip_id)
    left join ends using (clip_id, start_frame)
    where catches_up or not "freeze".uses_evidence(dataset, camera)
        or (end_frame >= clips.length and (stops_dead or start_frame <= 3) and duration_s >= 2 * "freeze".min_duration_s(dataset, camera))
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
    stops_dead,
    catches_up,
    leaps_far
from trimmed
where catches_up or coalesce(has_repeats and not is_trimmed, true)
