/*
summary = "meta/tasks_annotated.parquet does not have one row for each episode."
explanation = """
Some datasets keep a longer instruction for each episode there. A missing or repeated row gives episodes no
instruction, or their neighbour's.
"""
remedy = "Write one row for each episode."
needs = "metadata"
*/
with annotated as (
    select dataset, episode_index, count(*) as times
    from (select dataset, unnest(annotated_episodes) as episode_index from declared_datasets)
    group by dataset, episode_index
)

select
    dataset,
    episodes.episode_index,
    'meta/tasks_annotated.parquet' as path,
    'medium' as severity,
    format('meta/tasks_annotated.parquet has {} rows for episode {}; expected {}.',
        coalesce(times, 0), coalesce(episodes.episode_index, annotated.episode_index)::varchar, (episodes.episode_index is not null)::int) as message
from episodes
full join annotated using (dataset, episode_index)
where dataset in (select dataset from declared_datasets where annotated_episodes is not null)
    and (times is distinct from 1 or episodes.episode_index is null)
