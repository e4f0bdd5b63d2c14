-- One row per episode and camera whose motion clearly follows an arm: how far the picture is behind the joints.
-- Key: dataset, episode_index, camera.
/*
[settings]
min_evidence = { default = 4, help = "Evidence from which a wrist camera's lag is known. Another camera needs twice that." }
min_speed_evidence = { default = 2.5, help = "The same for the speed alone, which picks the lag: what the best of all lags can reach by chance." }
fixed_extra_correlation = { default = 0.35, help = "What another camera needs beyond `video-lag.min_correlation`." }
max_rival_factor = { default = 1.5, help = "A camera that follows another arm this much better has no lag against its own." }
*/
create table video_lags as
with followed as (
    select motion.dataset, episode_index, camera, fps, lag_frames, speed_correlation, mount
    from (
        select * from camera_arm_motion
        qualify video_lags.max_rival_factor(dataset, camera) * evidence >= max(evidence) over (partition by dataset, episode_index, camera)
    ) as motion
    join camera_mounts as mounts using (dataset, camera)
    -- A peak at either end of the lags tried is no peak.
    where (mount <> 'arm' or motion.arm = mounts.arm) and has_moved and lag_frames between -7 and 21
        -- What a fixed camera sees of an arm depends on where the arm is, which blurs the lag.
        and speed_correlation >= video_lag.min_correlation(motion.dataset, camera) + if(mount = 'arm', 0, video_lags.fixed_extra_correlation(motion.dataset, camera))
        and speed_evidence >= video_lags.min_speed_evidence(motion.dataset, camera)
        and motion.evidence >= video_lags.min_evidence(motion.dataset, camera) * if(mount = 'arm', 1, 2)
    qualify row_number() over (partition by motion.dataset, episode_index, camera order by motion.evidence desc) = 1
)

select
    *,
    lag_frames / fps as lag_s,
    quantile_disc(lag_frames, 0.5) over of_camera as usual_lag_frames,
    mad(lag_frames) over of_camera as lag_spread_frames,
    count(*) over of_camera as episodes
from followed
window of_camera as (partition by dataset, camera)
