-- One row per clip and video backend for which the official loader fails or takes a wrong frame.
-- Key: dataset, episode_index, camera, backend.
--
-- The loader asks for the time from_timestamp + timestamp, the latter as a float32. pyav takes the nearest
-- frame. torchcodec rounds the time to a frame number at its `average_fps`, which is FFmpeg's base rate and not
-- the average, turns that back into a time, and takes the first frame from then on.
-- Either raises if the frame lies further off than the tolerance.
create table frame_lookups as
with candidates as (
    select
        clips.dataset,
        clips.episode_index,
        clips.camera,
        clips.clip_id,
        clips.path,
        clips.from_s,
        clips.first_position,
        clips.indexed_frames,
        clips.is_depth,
        files.record_key as file_key,
        files.base_fps,
        files.tick_s,
        -- Newer releases of torchcodec count frame numbers from the stream's start.
        if(rows.is_v3, files.pts[1].first, 0) as origin_ticks,
        coalesce(files.declared_frames, files.indexed_frames) as file_frames,
        rows.record_key,
        rows.rows,
        rows.fps,
        rows.is_v3,
        frame_lookup.tolerance_s(clips.dataset, clips.camera) as tolerance_s,
        -- On an even file the error has a bound, which spares nearly every clip the row-by-row look-up.
        len(files.pts) = 1 and files.pts[1].first = 0 and clips.indexed_frames >= rows.rows
            and abs(files.base_fps * files.usual_step_s - 1) < 1e-9
            and abs(clips.first_s) + abs(files.usual_step_s - 1 / rows.fps) * rows.rows + 2 * rows.max_grid_error_s
                < least(tolerance_s, 0.25 / rows.fps) as is_surely_right
    from clips
    join video_files as files using (dataset, path)
    join episode_rows as rows using (dataset, episode_index)
    where rows.is_lerobot and rows.has_timestamps and files.stored_frames > 0
),

doubtful as (
    select candidates.*, stored.timestamps
    from candidates
    join row_timestamps as stored using (record_key, episode_index)
    where is_surely_right is not true
),

requests as (
    select
        clip_id,
        file_key,
        base_fps,
        tick_s,
        origin_ticks,
        unnest(range(rows)) as row,
        from_s + try_cast(if(timestamps is null, row / fps, unnest(timestamps)) as float)::double as wanted_s
    from doubtful
),

sought as (
    select clip_id, file_key, row, wanted_s, 'pyav' as backend, null as frame_number, wanted_s as sought_s
    from requests
    union all
    select
        clip_id,
        file_key,
        row,
        wanted_s,
        'torchcodec',
        round_even(wanted_s * base_fps, 0) as frame_number,
        (origin_ticks + round(frame_number / base_fps / tick_s) - 0.01) * tick_s
    from requests
),

runs as (
    select
        file_key,
        position,
        frames,
        first_s,
        step_s,
        lead(first_s) over in_order as next_s,
        if(position = 0, '-infinity'::double, first_s) as reach_s
    from frame_runs
    semi join doubtful using (file_key)
    window in_order as (partition by file_key order by position)
),

shown as (
    select
        clip_id,
        backend,
        row,
        wanted_s,
        frame_number,
        least(frames - 1, greatest(0, if(step_s > 0, floor((sought_s - first_s) / step_s), 0))) as place,
        first_s + place * step_s as earlier_s,
        if(place < frames - 1, earlier_s + step_s, next_s) as later_s,
        if(backend = 'pyav', coalesce(later_s - wanted_s < wanted_s - earlier_s, false), earlier_s <= sought_s) as takes_later,
        position + place + takes_later::int as frame_position,
        if(takes_later, later_s, earlier_s) as frame_s
    from sought
    asof left join runs on sought.file_key = runs.file_key and sought.sought_s >= runs.reach_s
),

judged as (
    select
        clip_id,
        backend,
        row,
        -- LeRobot 0.3.3 compares in float32, and strictly.
        case
            when frame_number >= file_frames or frame_number < 0 or wanted_s is null or frame_s is null then 'infinity'::double
            when is_v3 then abs(wanted_s - frame_s)
            else abs(wanted_s - frame_s::float::double)
        end as error_s,
        if(is_v3, error_s > tolerance_s, error_s >= tolerance_s) as raises,
        case
            when indexed_frames = 0 then true
            when indexed_frames = rows then frame_position <> first_position + row
            else frame_position not between first_position and first_position + indexed_frames - 1
        end as is_wrong_frame
    from shown
    join (select * exclude (timestamps) from doubtful) using (clip_id)
    where not (is_depth and is_v3 and backend = 'torchcodec')
),

by_backend as (
    select
        clip_id,
        backend,
        min(row) filter (raises or is_wrong_frame) as first_row,
        count(*) filter (raises or is_wrong_frame) as bad_rows,
        bool_or(raises) as raises,
        count(*) filter (is_wrong_frame) as wrong_frames,
        max(error_s) as max_error_s
    from judged
    group by clip_id, backend
    having bad_rows > 0
)

select
    dataset,
    episode_index,
    camera,
    path,
    backend,
    first_row,
    bad_rows,
    raises,
    wrong_frames,
    max_error_s
from by_backend
join candidates using (clip_id)
