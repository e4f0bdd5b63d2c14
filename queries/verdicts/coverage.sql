-- One row per dataset and rule: how many episodes the rule saw whole, and why not the rest. Key: dataset, rule.
create table coverage as
with by_need as (
    select dataset, needs, count(*) as episodes, count(lack) as lacking, list(distinct lack) as lacks
    from evidence
    group by dataset, needs
),

blinded as (
    select dataset, rule, count(*) as blind, min('the lake lacks the column ' || column_name) as lack
    from blind_spots
    join rules using (dataset, rule)
    join evidence using (dataset, episode_index, needs)
    where evidence.lack is null
    group by dataset, rule
),

by_camera as (
    select dataset, rule, count(*) as cameras, list(camera order by camera) filter (not is_enabled(rule, dataset, camera)) as unwatched
    from rules
    join cameras using (dataset)
    where is_selected
    group by dataset, rule
),

by_rule as (
    select
        *,
        case
            when len(unwatched) < cameras then 'switched off for ' || array_to_string(unwatched, ', ')
            when unwatched is not null or (not is_enabled(rule, dataset, null) and cameras is null) then 'switched off'
        end as switch
    from by_need
    join rules using (dataset, needs)
    left join blinded using (dataset, rule)
    left join by_camera using (dataset, rule)
)

select
    dataset,
    rule,
    if(switch is null, episodes - lacking - coalesce(blind, 0), 0) as episodes_checked,
    episodes - episodes_checked as episodes_skipped,
    coalesce(switch, nullif(array_to_string(list_sort(list_distinct(lacks || [lack])), '; '), '')) as reason
from by_rule
order by dataset, rule
