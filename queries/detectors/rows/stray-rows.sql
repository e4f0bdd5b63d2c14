/*
summary = "A data file holds rows of no listed episode, or a second copy of one."
explanation = """
The official loader joins every Parquet file under data/, in order of path. A leftover file that sorts early
shifts all rows after it, which is not reported again.
"""
remedy = "Move the file out of data/, or write a clean copy with `rayqc export dataset`."
needs = "rows"
mended_by_export = true
is_essential = true
*/
with last_own as (
    select dataset, max(position) as last_position from row_runs where is_own group by dataset
)

select
    dataset,
    path,
    'medium' as severity,
    case
        when not bool_or(is_seen_by_loader) then null
        when not bool_or(is_v3) then 'stops'
        when min(position) < max(last_position) then 'misleads'
    end as loader_effect,
    format(
        '{} holds {} rows that no episode claims, from its row {}, with episode_index {}.',
        path, sum(rows), min(first_row), arg_min(episode_index, first_row)
    ) as message
from row_runs
join declared_datasets using (dataset)
left join last_own using (dataset)
where not is_own
group by dataset, path
