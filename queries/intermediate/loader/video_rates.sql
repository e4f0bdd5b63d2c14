-- One row per clip whose frames are evenly spaced, but at another rate than the declared fps. Key: clip_id.
create table video_rates as
select dataset, episode_index, camera, clip_id, path, fps, (indexed_frames - 1) / (last_s - first_s) as video_fps
from clips
join (select dataset, path, tick_s from video_files) using (dataset, path)
semi join (select dataset from declared_datasets where is_lerobot) using (dataset)
where min_step_s > 0 and max_step_s - min_step_s <= frame_timing.max_step_error_s(dataset, camera)
    and abs(unaccounted_s) > greatest(if(max_step_s - min_step_s > 1e-9, 1.01 * tick_s, 0), 1e-4)
