-- One row per episode in other units, if common conversions bring all of it back: the arguments of the `rescale` repair.
-- Key: dataset, episode_index.
create view unit_repairs as
with odd_features as materialized (
    select dataset, episode_index, robot, feature, magnitude / factor as usual_magnitude
    from episode_scales
    -- A small action is no finding by itself, but it is converted along with its state.
    qualify is_in_other_units or (
        bool_or(is_in_other_units and factor < 1) over (partition by dataset, episode_index)
        and factor > 0 and factor <= 1 / extreme_value.min_unit_factor(dataset)
    )
),

magnitudes as (
    select
        dataset, episode_index, feature, index, role, is_angle,
        greatest(abs(q01), abs(q99)) as magnitude,
        magnitude / nullif(quantile_disc(magnitude, 0.5) over (partition by robot, feature, name), 0) as ratio
    from dimension_shapes
    join contract using (dataset, id)
    semi join odd_features using (robot, feature)
),

tried as (
    select
        *,
        -- Joints share one unit. A gripper or a position may have kept its own.
        if(role = 'joint', of_angles, coalesce(abs(ln(nullif(ratio, 0) * factor)) < abs(ln(nullif(ratio, 0))), false)) as is_converted
    from magnitudes
    join odd_features using (dataset, episode_index, feature)
    cross join (select unnest(conversions(), max_depth := 2))
),

best as (
    select
        dataset,
        episode_index,
        list({'feature': feature, 'index': index, 'factor': factor} order by index) filter (is_converted) as dimensions,
        abs(ln(nullif(avg(magnitude * if(is_converted, factor, 1)) filter (role in ('joint', 'pose')), 0) / any_value(usual_magnitude))) as misfit
    from tried
    group by dataset, episode_index, feature, factor, of_angles
    having bool_and(not is_converted or role <> 'pose' or coalesce(is_angle, false) = of_angles)
    qualify row_number() over (partition by dataset, episode_index, feature order by misfit nulls last) = 1
)

select dataset, episode_index, to_json({'dimensions': flatten(list(dimensions order by dimensions))})::varchar as repair
from best
group by dataset, episode_index
having bool_and(coalesce(misfit < ln(1.6), false))
