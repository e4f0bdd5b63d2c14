-- One row per episode and camera whose motion clearly follows an arm: how far the picture is behind the joints.
-- Key: dataset, episode_index, camera.
create table video_lags as
with followed as (
    select motion.dataset, episode_index, camera, fps, lag_frames, speed_correlation, mount
    from (
        -- A camera that follows another arm far better, as a crossed one does, has no lag against its own.
        select * from camera_arm_motion
        qualify 1.5 * evidence >= max(evidence) over (partition by dataset, episode_index, camera)
    ) as motion
    join camera_mounts as mounts using (dataset, camera)
    where (mount <> 'arm' or motion.arm = mounts.arm) and activity >= 0.05 and lag_frames between -7 and 21
        -- What a fixed camera sees of an arm depends on where the arm is, which blurs the lag.
        and speed_correlation >= video_lag.min_correlation(motion.dataset, camera) + if(mount = 'arm', 0, 0.35)
        and evidence >= if(mount = 'arm', 4, 8)
    qualify row_number() over (partition by motion.dataset, episode_index, camera order by evidence desc) = 1
)

select
    *,
    lag_frames / fps as lag_s,
    quantile_disc(lag_frames, 0.5) over of_camera as usual_lag_frames,
    mad(lag_frames) over of_camera as lag_spread_frames,
    count(*) over of_camera as episodes
from followed
window of_camera as (partition by dataset, camera)
