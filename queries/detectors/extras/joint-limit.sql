/*
summary = "A joint goes past its limit in the URDF."
explanation = """
Needs [kinematics.ARM]. Joints are read with the dataset's own signs and units. A joint that rests on its stop reads
a little past it, hence the margin. One that goes past in most episodes says more of the URDF than of them, and is
one finding for the dataset.
"""
remedy = "Look at the plot. Check the joint's zero, and that the URDF is this robot's."
needs = "joint limits"

[settings]
max_excess_rad = { default = 0.05, help = "How far a revolute joint may go past a limit." }
max_excess_m = { default = 0.005, help = "How far a prismatic joint may." }
*/
with joints as (
    select
        *,
        excess > if(is_turning, joint_limit.max_excess_rad(dataset), joint_limit.max_excess_m(dataset)) as is_past,
        count(*) over of_joint >= 3 and avg(is_past::int) over of_joint > 0.5 as is_usual,
        if(is_turning, 'rad', 'm') as unit
    from (select dataset, episode_index, arm, unnest(joints, max_depth := 2) from arm_kinematics)
    window of_joint as (partition by dataset, arm, name)
)

select
    dataset, episode_index, dimension, 'medium' as severity, first_row as start_frame, last_row + 1 as end_frame,
    format('{} goes {:.3f} {} past the limit of {}.', dimension, excess, unit, name) as message
from joints
where is_past and not is_usual
union all by name
select
    dataset, dimension, 'throughout' as variant, 'medium' as severity,
    format('{} goes up to {:.3f} {} past the limit of {}, in {} episodes.', dimension, max(excess), unit, name, count(*)) as message
from joints
where is_past and is_usual
group by dataset, dimension, unit, name
