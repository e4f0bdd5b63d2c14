/*
summary = "A few frames do not belong: they are torn, green, or left over from another take."
explanation = """
No motion takes a picture far away and straight back. Stray frames lie between two cuts, or before a cut at the episode's
start. A cut changes the picture far more than the frames around it do. One frame is also stray if it is blank, or has a
seam across it.
"""
remedy = "`rayqc export dataset` cuts them. Check the camera's cable, and empty its buffer before each take."
needs = "scenes"
explained_by = ["black", "covered", "interleaved", "exposure", "low-frame-rate", "freeze", "video-shifted"]
in_reference = false

[settings]
min_block_mad = { default = 2, help = "Least change of the picture, in gray levels. A cut or a broken frame takes twice as much." }
min_detour_factor = { default = 1.8, min = 1, help = "The change into one frame and out of it, over that past it and beside it." }
min_cut_factor = { default = 2.7, min = 1, help = "A cut over the changes around it, or one frame's over that past it alone." }
min_times_usual = { default = 2, help = "A cut over what is usual in the episode." }
min_seam = { default = 2.8, help = "The seam of a torn frame, likewise." }
max_duration_s = { default = 0.5, help = "Longest run of stray frames." }
*/
with suspects as (
    -- A frame that is far from the one before, which the next is not; or the frame after a cut.
    select
        clip_id, frame_index - 1 as own_frame, past_it, usual_block_mad,
        floor(stray_frames.max_duration_s(dataset, camera) * fps)::int as longest,
        unnest(range(own_frame - longest - 2, own_frame + longest + 3)) as frame_index
    from (
        select
            clip_id, frame_index, block_mad_two_back as past_it,
            block_mad >= stray_frames.min_block_mad(dataset, camera) and block_mad >= stray_frames.min_detour_factor(dataset, camera) * past_it as is_back
        from picture_frames
        where is_back or (past_it >= 2 * stray_frames.min_block_mad(dataset, camera) and past_it >= stray_frames.min_cut_factor(dataset, camera) * coalesce(block_mad, 0))
    )
    join clip_pictures using (clip_id)
    where is_back or past_it >= stray_frames.min_times_usual(dataset, camera) * coalesce(usual_block_mad, 0)
),

weighed as (
    select
        clip_id, own_frame, longest,
        min(block_mad) filter (frame_index - own_frame in (0, 1)) >= greatest(
            stray_frames.min_block_mad(dataset, camera),
            least(
                stray_frames.min_cut_factor(dataset, camera) * past_it,
                stray_frames.min_detour_factor(dataset, camera) * greatest(past_it, max(block_mad) filter (frame_index - own_frame in (-1, 2)))
            )
        ) as is_detour,
        -- The two largest changes are the cut and its partner.
        not is_detour and any_value(block_mad) filter (frame_index = own_frame) >= greatest(
            2 * stray_frames.min_block_mad(dataset, camera),
            stray_frames.min_cut_factor(dataset, camera) * max(block_mad, 3)[3],
            stray_frames.min_times_usual(dataset, camera) * usual_block_mad
        ) as is_cut
    from suspects
    join picture_frames using (clip_id, frame_index)
    group by clip_id, own_frame, longest, past_it, usual_block_mad, dataset, camera
),

strays as (
    select clip_id, own_frame as frame_index from weighed where is_detour and longest > 0
    union
    select clip_id, unnest(range(last_cut, own_frame))
    from (
        -- The start of another fault is no sign that the frames before it are stray.
        select *, lag(own_frame, 1, if((clip_id, own_frame) in (select (clip_id, frame_index) from veiled_frames), null, 0))
            over (partition by clip_id order by own_frame) as last_cut
        from weighed
        where is_cut
    )
    where own_frame - last_cut <= longest
    union
    select clip_id, frame_index
    from picture_frames
    join clip_pictures using (dataset, camera, clip_id)
    left join veiled_frames using (clip_id, frame_index)
    where block_mad >= 2 * stray_frames.min_block_mad(dataset, camera)
        and (is_blank or seam >= stray_frames.min_seam(dataset, camera) * usual_seam)
),

flagged as (select *, null::varchar as variant, 1 as value from picture_frames semi join strays using (clip_id, frame_index))

select
    *,
    'medium' as severity,
    format('Frames that do not belong: {}, from frame {} on.', bad_frames, start_frame) as message
from intervals(flagged, 0, stray_frames.max_duration_s(dataset, camera))
