-- One row per episode: its verdict, with what a person has decided. Key: dataset, episode_index.
-- `outcome` is the decision, or else the recommendation. `kept_s` is what their own cuts leave of its duration.
create table outcomes as
with decided as (
    select
        dataset,
        episode_index,
        max(if(subject = 'episode' and holds, value, null)) as decision,
        max(if(subject = 'task' and holds, value, null)) as corrected_task,
        max(if(subject = 'note', value, null)) as note,
        bool_or(is_stale) as has_stale_decision
    from decisions
    group by dataset, episode_index
),

cut as (
    select dataset, episode_index, count(distinct frame_index) / any_value(fps) as cut_s
    from (select *, unnest(range(start_frame, least(end_frame, length))) as frame_index from manual_cuts join episodes using (dataset, episode_index))
    group by dataset, episode_index
)

select
    verdicts.*,
    decision,
    coalesce(decision, recommendation) as outcome,
    greatest(duration_s - coalesce(cut_s, 0), 0) as kept_s,
    if(coalesce(decision = 'keep', status in ('PASS', 'SCREENED', 'WARN')), kept_s, 0) as usable_s,
    corrected_task,
    note,
    has_stale_decision is true as has_stale_decision
from verdicts
left join decided using (dataset, episode_index)
left join cut using (dataset, episode_index)
order by dataset, episode_index
