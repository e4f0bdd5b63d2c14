-- One row per dimension of the contract: its usual range, over all datasets of its robot. Key: dataset, id.
--
-- `scale` is what thresholds are shares of, so that they hold in any unit. A joint that hardly ever moves has a range
-- of mere noise, so its scale is a share of its feature's. `is_discrete` marks switches and tokens.
create table dimension_ranges as
with usual as (
    select
        robot,
        feature,
        name,
        quantile_cont(q01, 0.05) as low,
        quantile_cont(q99, 0.95) as high,
        quantile_cont(span, 0.9) as usual_span,
        bool_or(wraps > 0) as wraps
    from dimension_shapes
    join contract using (dataset, id)
    anti join (select * from episode_scales where is_in_other_units) using (dataset, episode_index, feature)
    where valid_rows > 0
    group by robot, feature, name
),

own as (
    select
        dataset,
        id,
        max(levels) as most_levels,
        max(span) as largest_span,
        median(travel / nullif(span * rows, 0)) as roughness,
        quantile_disc(largest_step, 0.5) as usual_largest_step,
        max(valid_rows) as most_valid_rows,
        count(*) as episodes
    from dimension_shapes
    group by dataset, id
),

ranged as (
    select
        *,
        if(wraps, usual_span, greatest(usual_span, high - low)) as range,
        role = 'token' or (most_levels between 2 and 4 and most_valid_rows >= 30)
            -- A signal that crosses a quarter of its range at every row is no motion.
            or (roughness > 0.25 and most_valid_rows >= 30) as is_discrete
    from contract
    join own using (dataset, id)
    left join usual using (robot, feature, name)
)

select
    * exclude (is_discrete),
    quantile_cont(range, 0.8) filter (is_discrete is not true) over (partition by dataset, feature, role, is_angle) as feature_range,
    nullif(greatest(range, 0.15 * feature_range), 0) as scale,
    coalesce(is_discrete, false) as is_discrete,
    role in ('joint', 'pose', 'hand') and is_discrete is not true as is_smooth
from ranged
