-- One row per clip of a video file: which of its frames are keyframes. Key: dataset, episode_index, camera.
create view clip_keyframes as
select
    dataset,
    episode_index,
    camera,
    flatten(list_transform(keyframes, lambda run: range(
        -- The run's first keyframe that is not before the clip.
        greatest(run.first - first_position, fmod(run.first - first_position, greatest(run.step, 1))::bigint),
        least(run.first - first_position + run.step * (run.count - 1) + 1, clips.indexed_frames),
        greatest(run.step, 1)
    ))) as rows
from clips
join video_files using (dataset, path)
where first_position is not null
