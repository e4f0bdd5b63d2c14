/*
summary = "Episode numbers have gaps, repeat, or are out of order."
explanation = """
The official loader looks episodes up by their position in the table. After a gap, each gets another's video
and row range, or none. The first divergence is reported.
"""
remedy = "Renumber the episodes with `rayqc export dataset`."
needs = "metadata"
mended_by_export = true
is_essential = true
*/
select
    dataset,
    null::bigint as episode_index,
    'not by position' as variant,
    'medium' as severity,
    'misleads' as loader_effect,
    format(
        'Row {} of the episode table holds episode {}; the official loader takes it for episode {}.',
        min(position), arg_min(episode_index, position), min(position)
    ) as message
from episodes
join declared_datasets using (dataset)
where is_lerobot and episode_index <> position
    and dataset not in (select dataset from episodes where not is_listed or times_listed > 1)
group by dataset
union all
select dataset, episode_index, 'repeated', 'medium',
    -- The v2.x loader keeps one row for each number. In v3.0 a repeat shifts the rows after it.
    if(is_v3 and dataset in (select dataset from episodes where episode_index <> position), 'misleads', null),
    format('The episode table lists episode {} {} times; expected once.', episode_index, times_listed)
from episodes
join declared_datasets using (dataset)
where times_listed > 1
