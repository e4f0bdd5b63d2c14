-- One row per row of an episode: whether to train on it. Key: dataset, episode_index, frame_index.
-- `is_bad`: a finding above info or a person's cut covers it, or fails its whole episode. A gripper's key frame is never `is_idle`.
create view frame_mask as
with spans as (
    select dataset, episode_index, if(rule = 'idle', 'idle', 'bad') as mark, rule, start_frame, end_frame
    from reviewed_findings
    where not is_waived and kind <> 'unmeasured' and (
        rule = 'idle'
        -- Export repairs these times, and their frames are sound.
        or (severity <> 'info' and start_frame is not null and not (implied_status = 'WARN' and loader_effect is not null))
        or implied_status in ('FAIL', 'INCOMPLETE', 'UNKNOWN')
    )
    union all
    select dataset, episode_index, 'bad', 'your cut', start_frame, end_frame from manual_cuts
    union all
    select dataset, episode_index, 'key', null, start_frame, end_frame from gripper_events
),

marks as (
    select
        dataset,
        episode_index,
        frame_index,
        bool_or(mark = 'key') as is_key_frame,
        bool_or(mark = 'idle') as is_idle,
        list_sort(list(distinct rule) filter (mark = 'bad')) as reasons
    from (
        select dataset, episode_index, mark, rule, unnest(range(greatest(start_frame, 0), least(end_frame, rows))) as frame_index
        from spans
        join episode_rows using (dataset, episode_index)
    )
    group by dataset, episode_index, frame_index
)

select
    dataset,
    episode_index,
    frame_index,
    marks.reasons is not null as is_bad,
    coalesce(marks.is_key_frame, false) as is_key_frame,
    coalesce(marks.is_idle and not marks.is_key_frame, false) as is_idle,
    coalesce(marks.reasons, []) as reasons
from (select dataset, episode_index, unnest(range(coalesce(rows, 0))) as frame_index from episode_rows)
left join marks using (dataset, episode_index, frame_index)
