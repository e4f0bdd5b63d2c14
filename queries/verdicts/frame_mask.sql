-- One row per row of an episode: whether to train on it. Key: dataset, episode_index, frame_index.
-- `is_bad`: a finding above info covers it, or fails its whole episode. A gripper's key frame is never `is_idle`.
create view frame_mask as
with spans as (
    select dataset, episode_index, if(rule = 'idle', 'idle', 'bad') as mark, rule, start_frame, end_frame
    from findings
    where not is_waived and kind <> 'unmeasured' and (
        rule = 'idle'
        -- Export repairs these times, and their frames are sound.
        or (severity <> 'info' and start_frame is not null and not (implied_status = 'WARN' and loader_effect is not null))
        or implied_status in ('FAIL', 'INCOMPLETE', 'UNKNOWN')
    )
    union all
    select dataset, episode_index, 'key', null, start_frame, end_frame from gripper_events
),

by_episode as (
    select dataset, episode_index, list({'mark': mark, 'rule': rule, 'first': coalesce(start_frame, 0), 'stop': end_frame}) as spans
    from spans
    group by dataset, episode_index
),

frames as (
    select dataset, episode_index, coalesce(spans, []) as spans, unnest(range(coalesce(rows, 0))) as frame_index
    from episode_rows
    left join by_episode using (dataset, episode_index)
),

marked as (
    select * exclude (spans), list_filter(spans, lambda span: frame_index >= span.first and coalesce(frame_index < span.stop, true)) as here
    from frames
)

select
    dataset,
    episode_index,
    frame_index,
    'bad' in [span.mark for span in here] as is_bad,
    'key' in [span.mark for span in here] as is_key_frame,
    'idle' in [span.mark for span in here] and not is_key_frame as is_idle,
    list_sort(list_distinct([span.rule for span in here if span.mark = 'bad'])) as reasons
from marked
