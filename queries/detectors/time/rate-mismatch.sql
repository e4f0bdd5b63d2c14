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
select
    dataset,
    episode_index,
    camera,
    path,
    'medium' as severity,
    format('The video runs at {:.5g} frames/s, and fps is {:.5g}.', video_fps, fps) as message
from video_rates
