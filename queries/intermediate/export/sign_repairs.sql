-- One row per episode and joint whose action opposes its state, if it is clear which of the two to negate: the arguments
-- of the `rescale` repair. Key: dataset, episode_index, id.
create view sign_repairs as
with opposed as materialized (
    select dataset, episode_index, id, opposed_share
    from (
        select *, -opposite_correlation > correlation as is_opposed, avg(is_opposed::int) over (partition by dataset, id) as opposed_share
        from joint_lags
    )
    where is_opposed
),

sides as (
    select dataset, episode_index, id as action_id, opposed_share, unnest([id, drives]) as id
    from opposed
    join contract using (dataset, id)
),

usual as (
    select dataset, id, median(q01) as usual_low, median(q99) as usual_high
    from dimension_shapes
    semi join sides using (dataset, id)
    anti join sides using (dataset, episode_index, id)
    group by dataset, id
),

fits as (
    select
        dataset, episode_index, action_id, opposed_share, side,
        {'feature': feature, 'index': index, 'factor': -1} as negation,
        -- How much closer to the other episodes' range the values come when they are negated.
        (abs(q01 - usual_low) + abs(q99 - usual_high) - abs(q99 + usual_low) - abs(q01 + usual_high)) / nullif(usual_high - usual_low, 0) as gain
    from sides
    join dimension_shapes using (dataset, episode_index, id)
    join contract using (dataset, id)
    left join usual using (dataset, id)
)

select
    dataset,
    episode_index,
    action_id as id,
    -- Where all episodes are opposed, it is a convention, and the action takes the state's.
    to_json({'dimensions': [if(any_value(opposed_share) = 1, any_value(negation) filter (side = 'action'), arg_max(negation, gain))]})::varchar as repair
from fits
group by dataset, episode_index, action_id
having any_value(opposed_share) = 1 or (max(gain) > 0 and max(gain) - min(gain) >= 0.25)
