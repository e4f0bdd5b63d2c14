-- One row per episode and data file that holds rows of it. Key: dataset, episode_index, path.
-- Of several copies, `is_own` marks the one that the metadata points to, or else the first.
create table row_runs as
select
    stored.* exclude (columns, features, timestamps),
    data_files.first_position + stored.first_row as position,
    data_files.is_seen_by_loader,
    episodes.episode_index is not null as is_of_an_episode,
    is_of_an_episode and row_number() over (
        partition by stored.dataset, stored.episode_index
        order by stored.path is distinct from episodes.data_path, stored.path
    ) = 1 as is_own
from stored_rows as stored
join data_files using (record_key)
left join episodes on stored.dataset = episodes.dataset and stored.episode_index = episodes.episode_index
