-- One row per row of an episode and arm: the logged pose against forward kinematics, once the dataset's own
-- correction is applied. The steps are the tool's, from the row before. Key: dataset, episode_index, arm, frame_index.
create view fk_errors as
select
    dataset,
    episode_index,
    arm,
    generate_subscripts(position_error_m, 1) - 1 as frame_index,
    unnest(position_error_m) as position_error_m,
    unnest(rotation_error_deg) as rotation_error_deg,
    unnest(position_step_m) as position_step_m,
    unnest(rotation_step_deg) as rotation_step_deg
from stored_kinematics
