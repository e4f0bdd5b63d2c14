-- One row per dimension of the contract: its usual range, over all datasets of its robot. Key: dataset, id.
--
-- `scale` is what thresholds are shares of, so that they hold in any unit. A joint that hardly ever moves has a range
-- of mere noise, so its scale is a share of its feature's. `is_discrete` marks switches and tokens.
-- Where no gripper or finger is known, each arm's last joint `may_grip`.
/*
[settings]
min_scale_share = { default = 0.15, help = "Least scale, as a share of the range of the feature's busier dimensions." }
max_switch_levels = { default = 4, help = "A dimension with no more values is a switch." }
max_roughness = { default = 0.25, help = "One that crosses more of its range at every row is no motion either." }
max_plain_width = { default = 16, help = "A wider vector is more than two arms, and may have fingers anywhere." }
min_rows = { default = 30, help = "Rows that it takes to tell a switch or a constant." }
*/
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
    anti join (from episode_scales where is_in_other_units) using (dataset, episode_index, feature)
    where valid_rows > 0
    group by robot, feature, name
),

own as (
    select
        dataset,
        id,
        max(span) as largest_span,
        quantile_disc(largest_step, 0.5) as usual_largest_step,
        count(*) as episodes,
        max(valid_rows) >= dimension_ranges.min_rows(dataset) and (
            max(levels) between 2 and dimension_ranges.max_switch_levels(dataset)
            or median(travel / nullif(span * rows, 0)) > dimension_ranges.max_roughness(dataset)
        ) as is_switch
    from dimension_shapes
    group by dataset, id
)

select
    * exclude (is_switch),
    if(wraps, usual_span, greatest(usual_span, high - low)) as range,
    role = 'token' or is_switch is true as is_discrete,
    coalesce(quantile_cont(range, 0.8) filter (not is_discrete and usual_span > 0) over (partition by dataset, feature, role, is_angle), 0) as feature_range,
    nullif(greatest(range, dimension_ranges.min_scale_share(dataset) * feature_range), 0) as scale,
    role in ('joint', 'pose', 'hand') and not is_discrete as is_smooth,
    count(*) over (partition by dataset, feature) as width,
    role = 'hand' or (
        role = 'joint' and not bool_or(role in ('gripper', 'hand')) over (partition by dataset)
        and (index + 1 in (width, width / 2) or width > dimension_ranges.max_plain_width(dataset))
    ) as may_grip
from contract
join own using (dataset, id)
left join usual using (robot, feature, name)
