-- One row per episode and gripper action that clearly moves with its state, or against it. Key: dataset, episode_index, id.
create table gripper_senses as
select
    robot, dataset, episode_index, id, dimension,
    -as_position.opposite_correlation > as_position.correlation as is_opposite,
    avg(is_opposite::int) over (partition by dataset, id) as opposite_share,
    is_opposite <> (2 * opposite_share > 1) as is_odd,
    format('{} moves {} its state', dimension, if(is_opposite, 'against', 'with')) as difference
from action_pairs
join contract using (dataset, id)
where role = 'gripper' and state_span > 0
    and abs(as_position.correlation + as_position.opposite_correlation) >= action_kinds.min_confidence(dataset) / 2
    and greatest(as_position.correlation, -as_position.opposite_correlation) >= action_state_mismatch.min_flip_correlation(dataset)
