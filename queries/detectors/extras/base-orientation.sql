/*
summary = "The poses are in a frame whose +x is not the robot's forward direction."
explanation = """
Needs [orientation]. Datasets that are trained on together must agree on what forward is. With a URDF, the base
rotation is the one that makes forward kinematics fit. Without, it is the direction in which the hands work, since a
robot works in front of itself; that cannot tell a turned frame from a table at the robot's side, so look before you
turn. An episode is flagged when it works in another direction than the rest.
"""
remedy = "State the turn, and `rayqc export dataset` applies it to the poses."
needs = "headings"

[settings]
max_heading_deg = { default = 55, max = 180, help = "How far the direction of work may be from +x, or from the dataset's." }
max_rotation_deg = { default = 5, max = 180, help = "How far a base rotation that a URDF gives may be from 0." }
*/
with by_dataset as (
    select distinct dataset, base_rotation_deg, is_from_urdf, angle_between(base_rotation_deg + coalesce(turn[3], 0), 0) as left_deg
    from orientations
    join extras using (dataset)
)

select
    dataset,
    episode_index,
    'episode' as variant,
    'medium' as severity,
    format('The hands work at {:.0f} degrees from +x; in the other episodes at {:.0f}.', heading_deg, usual_heading_deg) as message
from orientations
where abs(angle_between(heading_deg, usual_heading_deg)) > base_orientation.max_heading_deg(dataset)
union all by name
select
    dataset,
    'dataset' as variant,
    'medium' as severity,
    format('By {}, forward is at {:.0f} degrees from +x.', if(is_from_urdf, 'the URDF', 'where the hands work'), base_rotation_deg) as message,
    format(
        '# Add to [orientation]:{}turn = [0, 0, {:g}]', chr(10), 0 - if(is_from_urdf, round(base_rotation_deg, 1), 90 * round(base_rotation_deg / 90))
    ) as correction
from by_dataset
where abs(left_deg) > if(is_from_urdf, base_orientation.max_rotation_deg(dataset), base_orientation.max_heading_deg(dataset))
