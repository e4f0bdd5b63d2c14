/*
summary = "The camera delivers fewer pictures than the video has frames, and each is repeated."
explanation = """
Measured while the picture clearly moves, as the usual number of frames from one new picture to the next. Down
to half the declared rate this is common and harmless, and is one note for the camera. Below that, actions
outrun what the policy sees.
"""
remedy = "Check the camera's USB bandwidth and exposure time, or record at the rate that it can deliver."
needs = "scenes"
in_reference = false

[settings]
min_rate_share = { default = 0.42, max = 1, help = "Share of the declared rate below which it is a defect: half, with a margin." }
high_up_to_share = { default = 0.15, max = 1, help = "Share up to which it is high." }
*/
select
    dataset,
    episode_index,
    camera,
    path,
    if(rate_share <= low_frame_rate.high_up_to_share(dataset, camera), 'high', 'medium') as severity,
    0 as start_frame,
    frames as end_frame,
    format('About {:.1f} different pictures a second, in a video of {:g} frames a second.', pictures_per_s, fps) as message
from picture_rates
where rate_share < low_frame_rate.min_rate_share(dataset, camera)
union all
select dataset, null, camera, min(path), 'info', null, null,
    format('About {:.0f} different pictures a second in a video of {:g} frames a second, in {} episodes.', median(pictures_per_s), any_value(fps), count(*))
from picture_rates
where rate_share >= low_frame_rate.min_rate_share(dataset, camera)
group by dataset, camera
