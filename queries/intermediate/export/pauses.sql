-- One row per stretch of rows [start_frame, end_frame) in which no arm moves and no gripper opens or closes.
-- Key: dataset, episode_index, start_frame.
create view pauses as
with motion as (
    select
        dataset,
        episode_index,
        -- The rows just outside the episode close its first and last pause.
        unnest([-1, rows] || list_filter(range(rows), lambda row: speed[row + 1] > idle.max_speed_share(dataset) * brisk_speed)) as row
    from episode_arms
    union all
    select dataset, episode_index, unnest(range(start_frame, end_frame))
    from gripper_events
    semi join episode_arms using (dataset, episode_index)
)

select dataset, episode_index, lag(row) over (partition by dataset, episode_index order by row) + 1 as start_frame, row as end_frame
from motion
qualify start_frame < end_frame
