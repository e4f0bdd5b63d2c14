/*
summary = "An episode's stored statistics lie far from the other episodes'."
explanation = """
The overall statistics are merged from these, so one episode in other units, or with one wild value, squeezes
every other episode's normalised range. The yardstick is the widest usual range among the feature's
dimensions, so a joint that only a few episodes move is no outlier.
"""
remedy = "Look at the episode's values. Exclude it, or recompute its statistics if the rows are sound."
needs = "episode statistics"
explained_by = ["extreme-value"]

[settings]
min_ranges = { default = 10, help = "How many usual ranges outside the usual range an episode must reach." }
*/
with ranges as (
    select dataset, episode_index, feature, generate_subscripts(min, 1) - 1 as dimension, unnest(min) as low, unnest(max) as high
    from episode_statistics
    anti join (select dataset, camera as feature from cameras) using (dataset, feature)
    where len(min) > 1
),

usual as (
    select
        dataset,
        feature,
        dimension,
        quantile_disc(low, 0.25) as usual_low,
        -quantile_disc(-high, 0.25) as usual_high,
        max(usual_high::double - usual_low) over (partition by dataset, feature) as scale
    from ranges
    group by dataset, feature, dimension
    having count(*) >= 5
)

select
    dataset,
    episode_index,
    feature as dimension,
    'medium' as severity,
    first(
        format('Stored range of {}[{}] is {:.4g} to {:.4g}; most episodes stay within {:.4g} to {:.4g}.', feature, ranges.dimension, low, high, usual_low, usual_high)
        order by greatest(usual_low::double - low, high::double - usual_high) desc, ranges.dimension
    ) as message
from ranges
join usual using (dataset, feature, dimension)
semi join episodes using (dataset, episode_index)
where scale > 0 and greatest(usual_low::double - low, high::double - usual_high) > statistics_outlier.min_ranges(dataset) * scale
group by dataset, episode_index, feature
