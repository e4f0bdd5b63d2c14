-- One row per episode and selected camera: its file facts and time facts. Key: dataset, episode_index, camera.
-- `state` is absent, unreadable, unmeasured, screened or measured. `indexed_frames` comes from the container,
-- `decoded_frames` from decoding, and `covered_rows` counts the rows that have a frame.
create table clips as
with times as (
    select
        clip_id,
        min(position) as first_position,
        sum(frames)::bigint as frames,
        min(first_s) as first_s,
        max(last_s) as last_s,
        min(least(step_s, step_after_s)) as min_step_s,
        max(greatest(step_s, step_after_s)) as max_step_s
    from clip_steps
    group by clip_id
)

select
    clips.dataset,
    clips.episode_index,
    clips.camera,
    clips.clip_id,
    clips.path,
    case
        when not clips.is_present then 'absent'
        when video_files.error is not null then 'unreadable'
        when clips.is_embedded and clips.decode_error is not null and decoded.frames is null then 'unreadable'
        when clips.is_decoded then 'measured'
        when screened.clip_id is not null and not clips.is_depth then 'screened'
        else 'unmeasured'
    end as state,
    coalesce(video_files.error, clips.decode_error) as error,
    coalesce(clips.failure, video_files.failure) as failure,
    clips.is_outdated,
    clips.is_embedded,
    clips.is_depth,
    clips.length,
    clips.fps,
    clips.from_s,
    clips.to_s,
    video_files.size_bytes,
    video_files.codec,
    video_files.pixel_format,
    video_files.width,
    video_files.height,
    video_files.declared_frames as file_frames,
    video_files.stored_frames < video_files.indexed_frames as is_cut_short,
    times.first_position,
    if(video_files.codec is null, null, coalesce(times.frames, 0)) as indexed_frames,
    if(state = 'measured', coalesce(decoded.frames, 0), null) as decoded_frames,
    if(state = 'measured', coalesce(decoded.covered_rows, 0), null) as covered_rows,
    times.first_s,
    times.last_s,
    times.min_step_s,
    times.max_step_s,
    times.last_s - times.first_s - (times.frames - 1) / clips.fps as unaccounted_s,
    (times.last_s - times.first_s + 1 / clips.fps) / nullif(clips.length / clips.fps, 0) as coverage_ratio
from declared_clips as clips
left join video_files using (dataset, path)
left join times using (clip_id)
left join decoded_clips as decoded using (clip_id)
left join (select clip_id from clip_packets) as screened using (clip_id)
order by clips.dataset, clips.episode_index, clips.camera
