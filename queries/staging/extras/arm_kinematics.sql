-- One row per episode and arm with a URDF: the reading that fits, its joints' limits and its errors by row.
-- Key: dataset, episode_index, arm.
create view arm_kinematics as
select * exclude (record_key) from stored_kinematics
