-- One row per fault. A null episode_index marks what belongs to no episode.
-- `implied_status` is what the finding alone would give its episode; a higher `weight` is worse.
create table findings as
with completed as (
    select
        rule_findings.* replace (coalesce(kind, 'defect') as kind),
        list_position(['info', 'medium', 'high', 'critical'], severity) as severity_rank,
        declared_datasets.fps
    from rule_findings
    join declared_datasets using (dataset)
),

graded as (
    select
        *,
        case
            when severity_rank is null or kind not in ('defect', 'incomplete', 'unreadable', 'unmeasured')
                then error(format('The rule {} gives an unknown kind or severity: {}, {}.', rule, kind, coalesce(severity, 'null')))
            when kind = 'defect' and severity in ('high', 'critical') then 'FAIL'
            when kind = 'incomplete' then 'INCOMPLETE'
            when kind in ('unreadable', 'unmeasured') then 'UNKNOWN'
            when severity = 'medium' then 'WARN'
            else 'PASS'
        end as implied_status,
        row_number() over () as finding_id
    from completed
),

waived as (
    select
        graded.finding_id,
        min(waivers.reason) as reason
    from graded
    join waivers using (rule)
    where (waivers.dataset is null or waivers.dataset = graded.dataset)
        and (waivers.episodes is null or graded.episode_index in waivers.episodes)
        and (waivers.camera is null or ends_with('.' || graded.camera, '.' || waivers.camera))
        and (waivers.variant is null or waivers.variant = graded.variant)
    group by graded.finding_id
)

select
    dataset,
    episode_index,
    camera,
    dimension,
    rule,
    variant,
    kind,
    severity,
    start_frame,
    end_frame,
    coalesce(start_ns, try_cast(round(start_frame / fps * 1e9) as bigint)) as start_ns,
    coalesce(end_ns, try_cast(round(end_frame / fps * 1e9) as bigint)) as end_ns,
    coalesce(message, rules.summary) as message,
    waived.reason is not null as is_waived,
    waived.reason as waiver_reason,
    bad_frames,
    path,
    loader_effect,
    tolerance_s,
    correction,
    rules.remedy,
    implied_status,
    10 * list_position(['PASS', 'WARN', 'UNKNOWN', 'INCOMPLETE', 'FAIL'], implied_status) + severity_rank as weight
from graded
join rules using (rule)
left join waived using (finding_id)
order by dataset, episode_index, camera, start_frame, rule, variant, dimension, message
