-- One row per stretch in which a camera's picture stands still, and does not start again as a scene does.
-- Key: clip_id, start_frame. A stalled camera catches up in one leap, or repeats its picture without any sensor noise
-- for as long as can be seen. A step of light or focus does not break a stretch, so no other fault hides a stall.
/*
[settings]
uses_evidence = { default = true, reference = false, help = "Off, only `freeze.max_mad` and `freeze.max_changed_ratio` decide." }
keyframe_factor = { default = 5, min = 1, help = "How many times `freeze.max_block_change` a keyframe may change." }
max_exact_mad = { default = 0.03, help = "block_mad up to which a repeat has no sensor noise." }
min_leap = { default = 40, help = "block_change of a leap, in a picture that reaches mid-gray." }
min_leap_factor = { default = 1.25, help = "block_mad of a leap over that of the two frames after it, unless all of the picture leaps." }
min_leap_contrast = { default = 8, help = "block_change of a leap over that of the frames before it." }
min_dead_s = { default = 1, help = "Shortest stretch that counts without a leap." }
max_dead_mad = { default = 0.1, help = "Its mean block_mad. An encoder copies a live picture too, but not from keyframe to keyframe." }
picture_delay_s = { default = 0.15, help = "How far a healthy picture may trail the joints." }
min_share = { default = 0.65, max = 1, help = "Share of a stretch that must be still, and not steps; or exact, to be without noise." }
*/
create table still_spans as
with veiled as (from veiled_frames semi join (from clips where still_spans.uses_evidence(dataset, camera)) using (clip_id)),

quiet as (
    select clip_id, frame_index, timestamp_ns, frame_end_ns, 1 as value, null::varchar as variant
    from picture_frames
    anti join veiled using (clip_id, frame_index)
    where (mad <= "freeze".max_mad(dataset, camera) and changed_ratio <= "freeze".max_changed_ratio(dataset, camera))
        or (still_spans.uses_evidence(dataset, camera) and block_change
            <= if(is_keyframe, "freeze".max_block_change(dataset, camera) * still_spans.keyframe_factor(dataset, camera), still_limit(dataset, camera, frame_width)))
    union all
    select * exclude (is_blank), 0, null from veiled where is_blank is not true
),

spans as materialized (
    -- To the nearest frame, so that a low frame rate hides no stall.
    from intervals(quiet, "freeze".min_duration_s(dataset, camera) - still_spans.uses_evidence(dataset, camera)::int / fps / 2, "freeze".max_gap_s(dataset, camera))
    where mean_value >= still_spans.min_share(dataset, camera)
),

scored as (
    -- Slow motion before a stall is as quiet as a noisy encoder's repeats. The stall begins where exact repeats take over.
    select
        *,
        frame_index - end_frame as place,
        block_change >= still_spans.min_leap(dataset, camera) * least(peak_gray / 128, 1) and veiled.clip_id is null as is_leap,
        veiled.clip_id is not null as is_veiled,
        least(block_mad, if(is_keyframe, block_mad_two_back, null)) as noise,
        noise <= still_spans.max_exact_mad(dataset, camera) as is_repeat,
        sum((is_repeat::int - still_spans.min_share(dataset, camera)) / if(is_keyframe and not is_repeat, still_spans.keyframe_factor(dataset, camera), 1))
            filter (place < 0) over (partition by clip_id, start_frame order by frame_index desc) as exactness
    from (select clip_id, start_frame, end_frame, unnest(range(start_frame - 1, end_frame + 3)) as frame_index from spans)
    join picture_frames using (clip_id, frame_index)
    left join (select clip_id, frame_index from veiled) as veiled using (clip_id, frame_index)
),

ends as (
    select
        clip_id,
        start_frame,
        arg_max({'frame': frame_index, 'ns': timestamp_ns}, (exactness, -frame_index)) filter (place < 0 and frame_index >= start_frame) as first_exact,
        max(exactness) > 0 as has_exact,
        avg(noise) filter (place < 0 and frame_index > start_frame and not is_veiled) <= still_spans.max_dead_mad(dataset, camera) as is_dead,
        bool_or(frame_index <= start_frame and (is_leap or is_veiled)) as begins_abruptly,
        bool_or(place in (-1, 0) and is_veiled) as ends_veiled,
        max(place) < 0 as never_ends,
        bool_or(place = 0 and is_leap)
            and max(block_change) filter (place = 0) >= still_spans.min_leap_contrast(dataset, camera) * max(block_change) filter (place in (-1, -2) and not is_veiled)
            and (
                max(block_mad) filter (place = 0) >= still_spans.min_leap_factor(dataset, camera) * coalesce(max(block_mad) filter (place > 0), 0)
                or max(moved_share) filter (place = 0) > clip_pictures.max_fixed_share(dataset, camera)
            ) as catches_up
    from scored
    group by clip_id, start_frame, dataset, camera
),

judged as (
    select
        *,
        has_exact and (end_frame - first_exact.frame + 0.5) * duration_s / (end_frame - start_frame) >= "freeze".min_duration_s(dataset, camera) as is_exact,
        if(is_exact and not begins_abruptly and catches_up and still_spans.uses_evidence(dataset, camera), first_exact, {'frame': start_frame, 'ns': start_ns}) as first
    from spans
    join ends using (clip_id, start_frame)
)

select
    dataset, episode_index, camera, clip_id, path, first.frame as start_frame, end_frame, first.ns as start_ns, end_ns,
    bad_frames - (first.frame - judged.start_frame) as bad_frames, is_exact, begins_abruptly, coalesce(catches_up, false) as catches_up
from judged
where judged.catches_up or not still_spans.uses_evidence(dataset, camera)
    or (is_dead and (ends_veiled or (never_ends and (begins_abruptly or first_exact.frame <= 2))) and duration_s >= still_spans.min_dead_s(dataset, camera))
