-- One row per episode and dimension of a numeric feature, counted from 0. Key: dataset, episode_index, feature, dimension.
create table dimension_summaries as
select
    dataset,
    episode_index,
    name as feature,
    rows,
    generate_subscripts(min, 1) - 1 as dimension,
    unnest(min) as min,
    unnest(q01) as q01,
    unnest(q10) as q10,
    unnest(q50) as q50,
    unnest(q90) as q90,
    unnest(q99) as q99,
    unnest(max) as max,
    unnest(mean) as mean,
    unnest(std) as std
from feature_summaries
