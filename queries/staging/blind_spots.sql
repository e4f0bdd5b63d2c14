-- One row per episode and rule that reads a column which the episode's measurements lack, as an older lake's may.
-- Key: dataset, episode_index, rule.
create table blind_spots as
with lacking as (
    select dataset, path, episode_index, gap
    from (select unnest(record_keys) as record_key, gap from stored_gaps)
    join records using (record_key)
),

of_episodes as (
    select dataset, episode_index, gap from lacking where episode_index is not null
    union
    select dataset, held.episode_index, gap
    from (select * from lacking where episode_index is null)
    join (select dataset, episode_index, path from clips union all select dataset, episode_index, path from episode_rows) as held using (dataset, path)
)

select dataset, episode_index, rule, min(column_name) as column_name
from of_episodes
join (select gap, unnest(blinded, max_depth := 2) from stored_gaps) using (gap)
group by dataset, episode_index, rule
