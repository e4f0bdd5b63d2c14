/*
summary = "The whole state stands still and then leaps, again and again."
explanation = """
A moving arm's readings change in row after row. Where most changes of the state are leaps of several joints at once,
the recorder got new readings far less often than it saved rows.
"""
remedy = "Exclude the episode. Check the rate at which the robot's state reaches the recorder."
needs = "signals"

[settings]
min_leaps = { default = 3, help = "How often several joints must leap together." }
min_leap_share = { default = 0.5, max = 1, help = "Those leaps, as a share of the changes of the busiest joint." }
*/
with leaping_rows as (
    select dataset, episode_index, row from signal_events where not is_spike and side = 'state' and role <> 'hand' group by all having count(*) > 1
),

leaps as (select dataset, episode_index, count(*) as leaps from leaping_rows group by all)

select
    dataset,
    episode_index,
    'medium' as severity,
    0 as start_frame,
    any_value(rows) as end_frame,
    format('The state changes only every {:.2g} s.', any_value(rows / fps) / max(changes)) as message
from dimension_shapes
join contract using (dataset, id)
join leaps using (dataset, episode_index)
where side = 'state' and role in ('joint', 'pose')
group by dataset, episode_index, leaps
having leaps >= greatest(stale_feed.min_leaps(dataset), stale_feed.min_leap_share(dataset) * max(changes))
