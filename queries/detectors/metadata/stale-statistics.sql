/*
summary = "Stored statistics do not describe the data."
explanation = """
Policies normalise by these numbers, so wrong ones skew training although every episode is healthy. Minimum,
maximum, mean and standard deviation are held against the rows, as a share of the dimension's range; of
an episode's own, the mean. It takes the rows of every episode.

LeRobot's overall quantiles are made from the episodes' own and are inexact by design. One counts as stale only
when far more rows lie beyond it than should, and LeRobot's own formula does not give it.

A camera's std is held against its own stored minimum and maximum: some LeRobot releases stored 0.
"""
remedy = "Recompute them, as `rayqc export dataset` does."
needs = "rows"
mended_by_export = true

[settings]
max_error_ratio = { default = 0.05, help = "Largest error of a stored value, as a share of the dimension's range." }
min_image_std_ratio = { default = 0.03, max = 1, help = "Least std of a camera, as a share of its stored range." }
*/
with whole as (
    select dataset from episode_rows group by dataset having bool_and(state = 'measured')
),

pooled as (
    -- Of a feature with several axes, LeRobot 0.7 keeps statistics for the last one only.
    select dataset, feature
    from (select dataset, feature, mean from declared_statistics union all select dataset, feature, mean from episode_statistics)
    join (select dataset, key as feature, shape from features where len(shape) > 1) using (dataset, feature)
    where len(mean) < list_product(shape)
),

measured as (
    select
        dataset,
        feature,
        dimension,
        min(min) as low,
        max(max) as high,
        weighted_avg(mean::double, rows) as true_mean,
        -- An episode's std is null if it overflowed float32, as that of 64-bit identifiers does.
        if(count(std) < count(mean), null, sqrt(greatest(0, weighted_avg(std::double ** 2 + mean::double ** 2, rows) - true_mean ** 2))) as true_std,
        -- The second term allows for LeRobot's float32 sums.
        stale_statistics.max_error_ratio(dataset) * (high::double - low) + 2e-3 * greatest(abs(low), abs(high), 1e-3) as slack
    from dimension_summaries
    semi join whole using (dataset)
    anti join pooled using (dataset, feature)
    group by dataset, feature, dimension
),

overall as (
    select
        dataset,
        feature,
        dimension,
        'meta/stats.json' as path,
        slack,
        unnest(['min', 'max', 'mean', 'std']) as statistic,
        unnest([stored.min[dimension + 1], stored.max[dimension + 1], stored.mean[dimension + 1], stored.std[dimension + 1]]) as stored_value,
        unnest([low, high, true_mean, true_std]) as true_value
    from measured
    join declared_statistics as stored using (dataset, feature)
),

by_episode as (
    select
        dataset,
        feature,
        dimension,
        format('Episode {}', episode_index) as path,
        slack,
        'mean' as statistic,
        stored_value,
        own.mean as true_value
    from (
        select dataset, episode_index, feature, generate_subscripts(mean, 1) - 1 as dimension, unnest(mean) as stored_value
        from episode_statistics
    )
    join dimension_summaries as own using (dataset, episode_index, feature, dimension)
    join measured using (dataset, feature, dimension)
),

wrong as (
    select * from overall where abs(stored_value - true_value) > slack
    union all
    select * from by_episode where abs(stored_value - true_value) > slack
),

tails as (
    -- An episode's own quantiles give the least share of its rows that lie beyond a value.
    select
        dataset,
        feature,
        dimension,
        side.name,
        side.value as stored_value,
        weighted_avg(case
            when side.sign * (if(side.sign > 0, own.q10, own.q90) - side.value) > 2 * slack then 0.9
            when side.sign * (own.q50 - side.value) > 2 * slack then 0.5
            when side.sign * (if(side.sign > 0, own.q90, own.q10) - side.value) > 2 * slack then 0.1
            else 0
        end, own.rows) as beyond_ratio,
        side.sign * max(side.sign * if(side.sign > 0, own.q99, own.q01)) as reach,
        abs(weighted_avg(if(side.sign > 0, own.q99, own.q01), own.rows) - side.value) <= any_value(slack) / 5 as is_official
    from (
        select
            dataset, feature, dimension, slack,
            unnest([{'name': 'q01', 'sign': -1, 'value': q01[dimension + 1]}, {'name': 'q99', 'sign': 1, 'value': q99[dimension + 1]}]) as side
        from measured
        join declared_statistics using (dataset, feature)
    )
    join dimension_summaries as own using (dataset, feature, dimension)
    where side.value is not null
    group by dataset, feature, dimension, side
),

camera_spreads as (
    select dataset, feature, 'meta/stats.json' as place, list_max(std) as std, list_max(max) - list_min(min) as spread from declared_statistics
    union all
    select dataset, feature, 'the episodes', list_max(std), list_max(max) - list_min(min) from episode_statistics
)

select
    dataset,
    null as camera,
    feature as dimension,
    if(path like 'meta%', 'overall', 'per episode') as variant,
    'medium' as severity,
    first(
        format('{} stores {} {:.4g} for {}[{}], and the rows give {:.4g}.', path, statistic, stored_value, feature, wrong.dimension, true_value)
        order by abs(stored_value - true_value) / slack desc, path, wrong.dimension, statistic
    ) || format(' Values of {} that are off: {}.', feature, count(*)) as message
from wrong
group by dataset, feature, variant
union all
select dataset, null, feature, 'quantile', 'medium',
    first(
        format(
            'meta/stats.json stores {} {:.4g} for {}[{}], and at least {:.0f}% of rows lie beyond it, as far as {:.4g}.',
            name, stored_value, feature, dimension, 100 * beyond_ratio, reach
        )
        order by beyond_ratio desc, dimension, name
    )
from tails
where beyond_ratio >= 0.03 and not is_official
group by dataset, feature
union all
select dataset, feature, null, 'image std', 'medium',
    format('{} has a stored std of {:.2g}, though its stored values span {:.2g}.', feature, max(std), max(spread))
from camera_spreads
semi join (select dataset, camera as feature from cameras where not is_depth) using (dataset, feature)
where spread > 0
group by dataset, feature, place
having max(std / spread) < stale_statistics.min_image_std_ratio(dataset, feature)
qualify row_number() over (partition by dataset, feature order by place desc) = 1
