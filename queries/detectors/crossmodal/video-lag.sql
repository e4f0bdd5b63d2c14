/*
summary = "The picture is behind the joints, or ahead of them."
explanation = """
The lag is where picture motion and joint speed correlate best, from 8 frames ahead to 22 behind. Every camera
lags a little, and a policy learns a steady lag as part of the robot, so that is one note for the camera. A
large lag, or one unlike the camera's other episodes, asks for review.
"""
remedy = "Shift the video with `rayqc export dataset --repair video-lag`, or exclude the episode. Check the camera's buffering."
needs = "motion"
repair = "shift_video"

[settings]
min_correlation = { default = 0.4, max = 1, help = "Least correlation for a lag to be trusted." }
max_lag_s = { default = 0.2, help = "Largest lag that needs no review." }
min_unusual_frames = { default = 3.5, help = "How far an episode's lag must be from the usual." }
min_spreads = { default = 5, help = "The same, in median deviations of the camera's episodes." }
min_frames = { default = 4, help = "Fewest frames of a large lag, since a low frame rate measures it coarsely." }
note_from_frames = { default = 1.5, help = "Steady lag from which there is a note." }
*/
select
    dataset,
    episode_index,
    camera,
    if(abs(lag_frames - usual_lag_frames) >= 2, 'unusual', 'large') as variant,
    'medium' as severity,
    format(
        'The picture is {:.0f} frames ({:.2f} s) {} the joints; this camera usually lags {:.0f}.',
        abs(lag_frames), abs(lag_s), if(lag_frames < 0, 'ahead of', 'behind'), usual_lag_frames + 0.0
    ) as message,
    -- The camera's usual lag stays, so that the episode ends up like the others, unless that is too large itself.
    to_json({'frames': round(lag_frames - if(
        abs(usual_lag_frames) / fps > video_lag.max_lag_s(dataset, camera) and abs(usual_lag_frames) >= video_lag.min_frames(dataset, camera), 0, usual_lag_frames
    ))::int})::varchar as repair
from video_lags
where (abs(lag_s) > video_lag.max_lag_s(dataset, camera) and abs(lag_frames) >= video_lag.min_frames(dataset, camera))
    or (episodes >= episode_scales.min_episodes(dataset) and abs(lag_frames - usual_lag_frames) >= greatest(
        video_lag.min_unusual_frames(dataset, camera) * if(mount = 'arm', 1, 2), video_lag.min_spreads(dataset, camera) * lag_spread_frames
    ))
union all
select dataset, null, camera, 'steady', 'info',
    format('The picture is {:.0f} frames ({:.2f} s) behind the joints.', median(lag_frames), median(lag_s)), null
from video_lags
where mount = 'arm'
group by dataset, camera
having median(lag_frames) >= video_lag.note_from_frames(dataset, camera)
    and (median(lag_s) <= video_lag.max_lag_s(dataset, camera) or median(lag_frames) < video_lag.min_frames(dataset, camera))
