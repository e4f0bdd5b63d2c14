-- One row per episode and calibrated camera: how the robot drawn from its joints overlaps its mask, at the stated camera
-- pose and at the one that fits the episode best. Key: dataset, episode_index, camera.
create table reprojections as
select
    dataset,
    episode_index,
    camera,
    count(*) as frames,
    median(iou) as iou,
    median(refined_iou) as refined_iou,
    any_value(refined_pose) as refined_pose,
    any_value(camera_move_m) as camera_move_m,
    any_value(camera_turn_deg) as camera_turn_deg
from stored_overlaps
group by dataset, episode_index, camera
order by dataset, episode_index, camera
