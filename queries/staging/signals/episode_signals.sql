-- One row per episode whose signals are measured, with its nested measurements. Key: dataset, episode_index.
create view episode_signals as
select stored.*, own.fps
from stored_signals as stored
join records using (record_key)
join episode_rows as own on stored.dataset = own.dataset and stored.episode_index = own.episode_index and records.path = own.path
