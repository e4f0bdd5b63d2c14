-- One row per episode and numeric feature; the statistics are lists with an item for each dimension.
-- Key: dataset, episode_index, name.
create view feature_summaries as
select
    stored.dataset,
    stored.episode_index,
    stored.path,
    stored.rows,
    unnest(stored.features, max_depth := 2)
from stored_rows as stored
semi join episode_rows using (record_key, episode_index)
