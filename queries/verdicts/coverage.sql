-- One row per dataset and rule: how many episodes the rule saw whole, and why not the rest. Key: dataset, rule.
create table coverage as
with by_need as (
    select
        dataset,
        needs,
        count(*) as episodes,
        count(lack) as lacking,
        string_agg(distinct lack, '; ' order by lack) as reason
    from evidence
    group by dataset, needs
),

by_rule as (
    select
        *,
        is_enabled(rule, dataset, null) as is_on
    from by_need
    join rules using (needs)
)

select
    dataset,
    rule,
    if(is_on, episodes - lacking, 0) as episodes_checked,
    if(is_on, lacking, episodes) as episodes_skipped,
    if(is_on, reason, 'switched off') as reason
from by_rule
order by dataset, rule
