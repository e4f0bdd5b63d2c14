/*
summary = "The video's frame rate is not the declared fps."
explanation = """
The converter to v3.0 cuts 29.97 down to 29, and some recorders declare a rate that the camera never had.
Action chunks and speeds then have the wrong length in time. A fractional rate is fine where everything agrees
on it.
"""
remedy = "Set fps in meta/info.json to the real rate."
needs = "container"
*/
with uneven as (
    select
        clips.*,
        (indexed_frames - 1) / (last_s - first_s) as video_fps
    from clips
    join (select dataset, path, tick_s from video_files) using (dataset, path)
    semi join (select dataset from declared_datasets where is_lerobot) using (dataset)
    where min_step_s > 0 and max_step_s - min_step_s <= frame_timing.max_step_error_s(dataset, camera)
        and abs(unaccounted_s) > greatest(if(max_step_s - min_step_s > 1e-9, 1.01 * tick_s, 0), 1e-4)
)

select
    dataset,
    episode_index,
    min(camera) as camera,
    arg_min(path, camera) as path,
    arg_min(video_fps, camera) as video_fps,
    'medium' as severity,
    format('The video runs at {:.5g} frames/s, and fps is {:.5g}.', arg_min(video_fps, camera), any_value(fps)) as message
from uneven
group by dataset, episode_index
