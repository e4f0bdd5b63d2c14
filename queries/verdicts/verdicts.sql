-- One row per episode. Key: dataset, episode_index.
-- `reasons` lists the rules that count against it, worst first. The last columns are the deciding finding's.
create table verdicts as
with by_rule as (
    select
        dataset,
        episode_index,
        rule,
        max(weight) as weight,
        bool_or(kind = 'unreadable') as is_unreadable,
        max((weight, coalesce(end_ns - start_ns, 0), implied_status, camera, start_ns, end_ns, message)) as worst
    from findings
    where not is_waived and implied_status <> 'PASS'
    group by dataset, episode_index, rule
),

by_episode as (
    select
        dataset,
        episode_index,
        list(rule order by weight desc, worst[2] desc, rule) as reasons,
        bool_or(is_unreadable) as is_unreadable,
        first(worst order by weight desc, worst[2] desc, rule) as worst
    from by_rule
    group by dataset, episode_index
)

select
    dataset,
    episode_index,
    coalesce(worst[3], if(is_screened, 'SCREENED', 'PASS')) as status,
    case
        when status in ('FAIL', 'INCOMPLETE') or is_unreadable then 'exclude'
        when status in ('UNKNOWN', 'WARN') then 'review'
        else 'keep'
    end as recommendation,
    coalesce(reasons, []) as reasons,
    duration_s,
    worst[4] as worst_camera,
    worst[5] as worst_start_ns,
    worst[6] as worst_end_ns,
    worst[7] as worst_message
from episodes
left join by_episode using (dataset, episode_index)
left join (select distinct dataset, episode_index, true as is_screened from clips where state = 'screened') using (dataset, episode_index)
order by dataset, episode_index
