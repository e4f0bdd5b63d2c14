-- One row per arm with a URDF: the reading that fits its dataset, and how that differs from the stated one.
-- Key: dataset, arm. The errors are those of a usual episode, with 0.1 m for each radian.
create table fk_corrections as
with stated as (
    select dataset, chain.arm, chain.reading as stated, [joint.name for joint in chain.joints] as names
    from (select dataset, unnest(chains) as chain from extras)
)

select dataset, arm, names, fitted, stated_error_m, fitted_error_m, reading_changes(stated, fitted, names) as changes
from (select distinct on (dataset, arm) dataset, arm, fitted, stated_error_m, fitted_error_m from arm_kinematics)
join stated using (dataset, arm)
