-- One row per stretch in which a camera's picture stands still, with how it began and ended. Key: clip_id, start_frame.
-- A scene comes to rest and starts again gradually. A stalled camera stops dead, and catches up in one leap.
create table still_spans as
with quiet as materialized (
    select
        clip_id,
        null::varchar as variant,
        frame_index, timestamp_ns, frame_end_ns,
        mad as value,
        -- A keyframe is encoded afresh, so the same picture comes out a little different, but like the keyframe before.
        (mad <= "freeze".max_mad(dataset, camera) and changed_ratio <= "freeze".max_changed_ratio(dataset, camera))
            or ("freeze".uses_evidence(dataset, camera) and block_mad <= "freeze".max_block_mad(dataset, camera) and block_change <= 1.5)
            or ("freeze".uses_evidence(dataset, camera) and is_keyframe and block_mad_two_back <= "freeze".max_block_mad(dataset, camera))
            as is_exact
    from picture_frames
    where (mad <= "freeze".max_mad(dataset, camera) and changed_ratio <= "freeze".max_changed_ratio(dataset, camera))
        or ("freeze".uses_evidence(dataset, camera)
            and block_change <= "freeze".max_block_change(dataset, camera) * if(is_keyframe, "freeze".keyframe_factor(dataset, camera), 1))
),

exact as (
    select * from quiet where is_exact
),

limits as (
    select dataset, camera, "freeze".min_duration_s(dataset, camera) as min_duration_s, "freeze".max_gap_s(dataset, camera) as max_gap_s
    from cameras
),

-- One frame of encoder noise does not end a stretch, at any frame rate.
bridging_limits as (
    select dataset, camera, min_duration_s, greatest(max_gap_s, if("freeze".uses_evidence(dataset, camera), 1.5 / fps, 0)) as max_gap_s
    from limits
    join (select dataset, fps from declared_datasets) using (dataset)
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
    select *, true as is_exact from intervals(exact, bridging_limits, owners)
    where bad_frames >= 0.7 * (end_frame - start_frame) or not "freeze".uses_evidence(dataset, camera)
    union all
    select *, false from intervals(quiet, bridging_limits, owners)
    where bad_frames >= 0.7 * (end_frame - start_frame) and "freeze".uses_evidence(dataset, camera)
),

around as (
    select
        dataset,
        episode_index,
        camera,
        clip_id,
        start_frame as span_start,
        is_exact,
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
        is_exact,
        max(block_change) filter (place < 0) as change_before,
        max(block_change) filter (place in (0, 1)) as exit_change,
        max(block_mad) filter (place in (0, 1)) as exit_mad,
        max(block_mad) filter (place > 1) as mad_after
    from (
        select * from around
        anti join owners
            on (around.dataset, around.episode_index, around.camera) = (owners.dataset, owners.episode_index, owners.camera)
            and frame_index between owners.start_frame - 1 and owners.end_frame + 1
    )
    join picture_frames using (clip_id, frame_index)
    group by clip_id, span_start, is_exact
),

described as (
    select
        spans.*,
        "freeze".min_leap(dataset, camera) as leap,
        end_frame >= clips.length - 1 as reaches_end,
        is_exact and coalesce(change_before >= leap, false) as stops_dead,
        coalesce(exit_change >= leap and (
            exit_mad >= "freeze".min_leap_factor(dataset, camera) * coalesce(mad_after, 0)
            -- In fast motion every frame differs about as much as can be, so no leap stands out.
            or (exit_change >= 2.5 * leap and change_before >= 2 * leap)
        ), false) as catches_up,
        coalesce(exit_change >= 2 * leap and catches_up, false) as leaps_far
    from spans
    join (select clip_id, length from clips) as clips using (clip_id)
    left join ends using (clip_id, start_frame, is_exact)
)

-- Slow motion before a stall is as quiet as a noisy encoder's repeats. Exact repeats mark the stall better.
select * exclude (leap)
from described as span
where is_exact or (catches_up and not exists (
    select * from described as exact
    where exact.is_exact and exact.catches_up and exact.clip_id = span.clip_id and exact.end_frame between span.end_frame - 2 and span.end_frame + 2
))
