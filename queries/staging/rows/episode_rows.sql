-- One row per episode of a dataset that has data files, with the facts of its rows. Key: dataset, episode_index.
-- `state` is measured, unreadable, unmeasured, absent, or empty: every file was read and none holds it.
create table episode_rows as
with by_dataset as (
    select
        dataset,
        bool_or(not is_stored) as has_unmeasured_file,
        min(path) filter (error is not null) as unreadable_path
    from data_files
    group by dataset
),

-- Where pointers are stale, an episode that no file holds is in a file that this copy lacks.
mispointing as (
    select distinct dataset from row_runs join episodes using (dataset, episode_index) where is_own and path <> data_path
)

select
    episodes.dataset,
    episodes.episode_index,
    case
        when own.rows is not null then 'measured'
        when pointed.error is not null or (not episodes.is_listed and unreadable_path is not null) then 'unreadable'
        when pointed.path is null and episodes.data_path is not null then 'absent'
        when has_unmeasured_file then 'unmeasured'
        when episodes.data_path is null or mispointing.dataset is not null then 'absent'
        else 'empty'
    end as state,
    if(state = 'absent' and pointed.path is not null, null, coalesce(own.path, episodes.data_path, unreadable_path)) as path,
    pointed.failure,
    episodes.data_path,
    episodes.is_listed,
    episodes.position as table_position,
    episodes.length,
    episodes.from_index,
    episodes.to_index,
    episodes.fps,
    declared.is_v3,
    declared.is_lerobot,
    own.* exclude (dataset, episode_index, path, is_of_an_episode, is_own)
from episodes
join declared_datasets as declared using (dataset)
left join by_dataset using (dataset)
left join mispointing using (dataset)
left join data_files as pointed on episodes.dataset = pointed.dataset and episodes.data_path = pointed.path
left join (select * from row_runs where is_own) as own
    on episodes.dataset = own.dataset and episodes.episode_index = own.episode_index
where declared.is_lerobot or episodes.data_path is not null
