-- One row per data file that is present. Key: dataset, path.
-- `first_position` counts the rows that the official loader puts before it.
create table data_files as
with counted as (
    select
        record_key,
        sum(rows)::bigint as rows,
        any_value(columns) as columns
    from stored_rows
    group by record_key
)

select
    dataset,
    path,
    record_key,
    is_stored,
    error,
    failure,
    rows,
    columns,
    regexp_full_match(path, if(is_v3, 'data/[^/]+/[^/]+', 'data/.*')) as is_seen_by_loader,
    coalesce(sum(rows) filter (is_seen_by_loader) over (
        partition by dataset order by string_split(path, '/') rows between unbounded preceding and 1 preceding
    ), 0)::bigint as first_position
from records
join declared_datasets using (dataset)
left join counted using (record_key)
where table_name = 'rows'
