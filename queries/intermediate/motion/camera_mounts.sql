-- One row per colour camera: what it is mounted on. Key: dataset, camera.
--
-- `mount` is `arm`, `fixed` or `unknown`, by motion alone. `named_arm` is what its name or the configuration says.
-- `arm` is the best answer from both: by motion, else the arm left over when two cameras are crossed, else by name.
/*
[settings]
min_evidence = { default = 6, help = "Evidence, pooled over episodes, from which a camera rides on an arm." }
min_lead = { default = 3, help = "How far that must exceed the evidence for any other arm." }
min_correlation = { default = 0.3, max = 1, help = "Least correlation with the arm's speed." }
*/
create table camera_mounts as
with pooled as (
    select
        dataset,
        camera,
        arm,
        sum(evidence) / sqrt(count(*)) as evidence,
        avg(speed_correlation) filter (has_moved) as correlation,
        bool_or(has_moved) as has_moved
    from camera_arm_motion
    group by dataset, camera, arm
),

best as (
    select
        dataset,
        camera,
        arg_max(arm, evidence) as best_arm,
        arg_max(correlation, evidence) as correlation,
        max(evidence) as best_evidence,
        best_evidence - coalesce(max(evidence, 2)[2], 0) as lead
    from pooled
    group by dataset, camera
),

seen as (
    select
        dataset,
        camera,
        arms.arm as named_arm,
        case
            when not is_fixed and best_evidence >= camera_mounts.min_evidence(dataset, camera) and lead >= camera_mounts.min_lead(dataset, camera)
                and correlation >= camera_mounts.min_correlation(dataset, camera) then 'arm'
            -- A camera on an arm that never moved looks fixed too.
            when is_fixed and coalesce(named.has_moved, arms.arm is null) then 'fixed'
            else 'unknown'
        end as mount,
        if(mount = 'arm', best_arm, null) as ridden_arm,
        best_evidence,
        best.correlation
    from cameras
    left join (select distinct dataset, camera, is_fixed from clip_pictures) using (dataset, camera)
    left join best using (dataset, camera)
    left join arms using (dataset, camera)
    left join (select dataset, camera, arm, has_moved from pooled) as named using (dataset, camera, arm)
    where is_selected and not is_depth
)

select
    own.dataset,
    own.camera,
    if(own.mount = 'fixed' and other.camera is not null, 'unknown', own.mount) as mount,
    coalesce(own.ridden_arm, other.named_arm, if(own.mount = 'fixed', null, own.named_arm)) as arm,
    own.named_arm,
    own.best_evidence as evidence,
    own.correlation
from seen as own
left join seen as other
    on own.dataset = other.dataset and own.named_arm = other.ridden_arm and other.named_arm <> other.ridden_arm
qualify row_number() over (partition by own.dataset, own.camera order by other.camera, own.named_arm) = 1
order by own.dataset, own.camera
