-- One row per clip of an episode with arms: its picture motion at the rows for which joint velocities are kept.
-- Key: clip_id. Missing, veiled and frozen frames are left out, and so is the leap after a stall.
--
-- Change is taken over two frames, which evens out repeated pictures and keyframes, and by its square root, because it
-- grows ever more slowly with speed. In a screened clip of a camera that moves, packet sizes stand in, with no shift.
create view picture_series as
with sampled as (
    select clips.dataset, clips.episode_index, camera, clip_id, state, sampled_rows
    from (select dataset, episode_index, sampled_rows from episode_signals where len(arms) > 0 and dataset in (from motion_datasets))
    join clips using (dataset, episode_index)
    where state in ('measured', 'screened') and not is_depth and len(sampled_rows) >= camera_arm_motion.min_frames(dataset)
),

stretches as (
    select
        clip_id,
        unnest(list_filter(sampled_rows, lambda row, place: place = 1 or sampled_rows[place - 1] <> row - 1)) as first_row,
        unnest(list_filter(sampled_rows, lambda row, place: sampled_rows[place + 1] is distinct from row + 1)) as last_row
    from sampled
    where state = 'measured'
),

spoilt as (
    select clip_id, start_frame, end_frame from still_spans where catches_up or begins_abruptly
    union all
    select clip_id, 0, frames from picture_rates where rate_share < low_frame_rate.min_rate_share(dataset, camera)
),

usable as (
    select
        frame.clip_id,
        list(frame.frame_index::int) as found_rows,
        list(sqrt(block_mad_two_back)::float) as change,
        list((sign(x) * sqrt(abs(x)))::float) as shift_x,
        list((sign(y) * sqrt(abs(y)))::float) as shift_y,
        sqrt(var_pop(x) + var_pop(y)) as shift_widths
    -- A frame with no change stays, as nulls: a clip that lacks no row needs no search below.
    from (select *, if(block_mad_two_back is null, null, shift_x) as x, if(block_mad_two_back is null, null, shift_y) as y from picture_frames) as frame
    join stretches on frame.clip_id = stretches.clip_id and frame.frame_index between first_row and last_row
    anti join spoilt on frame.clip_id = spoilt.clip_id and frame.frame_index between start_frame and end_frame + 1
    anti join (select clip_id, frame_index + unnest([0, 1]) as frame_index from veiled_frames) as veiled
        on frame.clip_id = veiled.clip_id and frame.frame_index = veiled.frame_index
    group by frame.clip_id
    union all
    select
        clip_id,
        list_filter(sampled_rows, lambda row: row between 1 and len(packet_motion) - 1) as rows,
        [sqrt(packet_motion[row] + packet_motion[row + 1])::float for row in rows],
        [0::float for row in rows] as no_shift,
        no_shift,
        0
    from sampled
    join clip_packets using (clip_id)
    semi join (from clip_pictures where state = 'screened' and is_fixed is not true) using (clip_id)
),

placed as (
    select
        sampled.* exclude (sampled_rows),
        usable.* exclude (clip_id, found_rows),
        list_count(change) as frames_used,
        -- Place 0 selects a null.
        if(
            found_rows = sampled_rows,
            range(1, len(found_rows) + 1),
            list_transform(sampled_rows, lambda row: coalesce(list_position(found_rows, row::int), 0))
        ) as places,
        list_avg(change) as mean_change
    from sampled
    join usable using (clip_id)
    where frames_used >= camera_arm_motion.min_frames(dataset)
)

select
    dataset,
    episode_index,
    camera,
    frames_used,
    shift_widths,
    list_transform(list_select(change, places), lambda value: (value is not null)::float) as is_used,
    centred(list_select(change, places), mean_change) as change,
    swings(list_select(shift_x, places)) as shift_x,
    swings(list_select(shift_y, places)) as shift_y
from placed
