-- One row per episode and joint dimension that holds a position: its start, and the low end, middle and high end of its motion.
-- Key: dataset, episode_index, id. Episodes in other units are left out, and so are pieces, which start anywhere.
create view joint_courses as
select
    robot, dataset, episode_index, id, side, feature, index, dimension, unit, arm, may_grip, feature_range,
    coalesce(drives, id) as joint,
    [rest, q01, q50, q99] as course,
    span >= action_pairs.min_motion_share(dataset) * feature_range as has_moved
from dimension_shapes
join dimension_ranges as ranges using (dataset, id)
left join action_kinds using (dataset, id)
anti join (from episode_scales where is_in_other_units) using (dataset, episode_index)
anti join (from episodes where is_piece) using (dataset, episode_index)
where role = 'joint' and is_smooth and not ranges.wraps and is_rate is not true and feature_range > 0 and isfinite(rest + q01 + q99)
