-- One row per dataset. Key: dataset.
create table datasets as
with hours as (
    select
        dataset,
        count(*) as episodes,
        sum(duration_s) filter (recommendation = 'keep') / 3600 as keep_hours,
        sum(duration_s) filter (recommendation = 'review') / 3600 as review_hours,
        sum(duration_s) filter (recommendation = 'exclude') / 3600 as exclude_hours
    from verdicts
    group by dataset
)

select
    dataset,
    source,
    null::boolean as is_loadable,
    null::varchar as loader_note,
    coalesce(episodes, 0) as episodes,
    coalesce(keep_hours, 0) as keep_hours,
    coalesce(review_hours, 0) as review_hours,
    coalesce(exclude_hours, 0) as exclude_hours,
    version,
    robot_type,
    fps
from declared_datasets
left join hours using (dataset)
order by dataset
