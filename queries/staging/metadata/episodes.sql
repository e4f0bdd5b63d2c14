-- One row per episode. Key: dataset, episode_index.
-- `position` is its row in the episode table; of two rows with one index, the first counts.
create table episodes as
with listed as (
    select
        declared.name as dataset,
        declared.fps,
        generate_subscripts(declared.episodes, 1) - 1 as position,
        unnest(declared.episodes, max_depth := 2)
    from stored_catalog
)

select
    dataset,
    episode_index,
    position,
    length,
    fps,
    coalesce(length, 0) / fps as duration_s,
    tasks,
    from_index,
    to_index,
    data_path,
    is_listed,
    next_state_columns,
    is_piece,
    count(*) over (partition by dataset, episode_index) as times_listed
from listed
qualify position = min(position) over (partition by dataset, episode_index)
order by dataset, episode_index
