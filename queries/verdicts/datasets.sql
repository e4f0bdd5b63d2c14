-- One row per dataset. Key: dataset. Its hours follow people's decisions and cuts.
-- `is_loadable`: the official loader reads every row, with its right frame and prompt, on both video backends.
create table datasets as
with hours as (
    select
        dataset,
        count(*) as episodes,
        sum(kept_s) filter (outcome = 'keep') / 3600 as keep_hours,
        sum(kept_s) filter (outcome = 'review') / 3600 as review_hours,
        sum(duration_s - if(outcome = 'exclude', 0, kept_s)) / 3600 as exclude_hours
    from outcomes
    group by dataset
),

failures as (
    select
        dataset,
        list(distinct rule order by rule) as rules,
        first(
            coalesce('Episode ' || episode_index || ': ', '') || message
            order by episode_index is not null, loader_effect desc, row, rule, message
        ) as first_reason,
        min(row) as first_failing_row,
        arg_min(episode_index, row) as first_failing_episode,
        -- No tolerance is enough if one episode has none that is.
        if(bool_or(rule = 'frame-lookup' and loader_effect = 'stops' and tolerance_s is null), null, max(tolerance_s)) as tolerance_s
    from loader_failures
    group by dataset
),

unseen as (
    select dataset from records where table_name in ('rows', 'containers') and not is_stored
    union
    select dataset from cameras where not is_selected
    union
    select dataset from declared_datasets where not is_lerobot
)

select
    dataset,
    source,
    case when rules is not null then false when unseen.dataset is null then true end as is_loadable,
    coalesce(episodes, 0) as episodes,
    coalesce(keep_hours, 0) as keep_hours,
    coalesce(review_hours, 0) as review_hours,
    coalesce(exclude_hours, 0) as exclude_hours,
    first_failing_episode,
    first_failing_row,
    tolerance_s,
    case
        when is_loadable and is_v3 then 'LeRobot 0.7 loads it.'
        when is_loadable then 'LeRobot 0.3.3 loads it. Later versions need it in format v3.0, which `rayqc export dataset` writes.'
        when not is_loadable then format('LeRobot {} will not load it rightly ({}). {}', if(is_v3, '0.7', '0.3.3'), array_to_string(rules, ', '), first_reason)
        when is_lerobot then 'Whether LeRobot loads it is not checked: some of its files were left out.'
    end as loader_note,
    version,
    robot_type,
    fps
from declared_datasets
left join hours using (dataset)
left join failures using (dataset)
left join unseen using (dataset)
order by dataset
