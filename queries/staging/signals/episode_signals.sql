-- One row per episode whose signals are measured, with its nested measurements. Key: dataset, episode_index.
create view episode_signals as
select *, (select map(list(dataset), list(fps)) from declared_datasets)[dataset] as fps
from stored_signals
-- Not a join, which DuckDB may turn round, and then hold every episode's lists in memory.
where (record_key, episode_index) in (select (records.record_key, own.episode_index) from records join episode_rows as own using (dataset, path)) is true
