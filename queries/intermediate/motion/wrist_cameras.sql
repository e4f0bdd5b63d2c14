-- One row per wrist camera of a dataset in which two arms have one each. Key: dataset, arm.
-- Names and the configuration say which; where they do not, the motion of most episodes does.
create view wrist_cameras as
with claims as (
    select dataset, arm, camera, true as is_named from arms where camera is not null
    union all
    select dataset, arm, camera, false from camera_mounts where mount = 'arm' and named_arm is null
    -- A head camera can sway with an arm too.
    qualify row_number() over (partition by dataset, arm order by evidence desc) = 1
),

chosen as (from claims qualify row_number() over (partition by dataset, arm order by is_named desc) = 1)

select dataset, arm, camera from chosen qualify count(*) over (partition by dataset) = 2
