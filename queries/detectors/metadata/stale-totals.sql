/*
summary = "A total in info.json is not what the dataset holds."
explanation = """
Totals go stale when episodes are added or deleted by hand. The v3.0 loader takes total_frames for the
dataset's length, and every loader goes looking for total_episodes episodes, so too many stop it. The
other totals are only notes.
"""
remedy = "Correct the totals in meta/info.json, or write new metadata with `rayqc export dataset`."
needs = "metadata"
mended_by_export = true
is_essential = true
*/
with held as (
    select
        dataset,
        count(*) as episodes,
        sum(length) as listed_rows,
        sum(coalesce(rows, length)) as rows
    from episode_rows
    group by dataset
),

totals as (
    select
        dataset,
        unnest([
            {'name': 'total_episodes', 'declared': total_episodes, 'found': coalesce(episodes, 0),
                'matters': total_episodes > coalesce(episodes, 0) or (is_v3 and total_episodes <= 0)},
            {'name': 'total_frames', 'declared': total_frames,
                -- Where the total agrees with the lengths, it is the rows that are wrong: see row-count.
                'found': if(total_frames = listed_rows, listed_rows, rows), 'matters': is_v3},
            {'name': 'total_tasks', 'declared': total_tasks, 'matters': is_v3 and total_tasks <= 0,
                'found': nullif((select count(*) from tasks where tasks.dataset = declared.dataset), 0)},
            {'name': 'total_videos', 'declared': total_videos, 'matters': false,
                'found': episodes * (select count(*) from cameras where cameras.dataset = declared.dataset and not is_embedded)}
        ], max_depth := 2)
    from declared_datasets as declared
    left join held using (dataset)
    where is_lerobot and dataset not in (select dataset from episodes where not is_listed)
)

select
    dataset,
    'meta/info.json' as path,
    name as variant,
    if(matters, 'medium', 'info') as severity,
    case when not matters then null when declared > found or declared <= 0 then 'stops' else 'misleads' end as loader_effect,
    format('meta/info.json: {} is {}, and the dataset has {}.', name, declared, found) as message
from totals
where declared <> found
union all
select dataset, 'meta/info.json', 'no episodes', 'medium', 'stops', 'The dataset has no episodes.'
from declared_datasets
anti join episodes using (dataset)
