-- One row per episode with arms: when the robot first and last moves. Key: dataset, episode_index.
-- A gripper event is motion too. Both rows are null if it never moves.
create table episode_activity as
with by_arm as (
    select
        dataset,
        episode_index,
        rows,
        fps,
        list_transform(speed, lambda step: step > idle.max_speed_share(dataset) * brisk_speed) as is_moving,
        list_position(is_moving, true) - 1 as first_row,
        rows - list_position(list_reverse(is_moving), true) as last_row
    from episode_arms
),

spans as (
    select dataset, episode_index, rows, fps, first_row, last_row from by_arm
    union all
    select dataset, episode_index, null, null, start_frame, end_frame - 1 from gripper_events
)

select
    dataset,
    episode_index,
    any_value(rows) as rows,
    any_value(fps) as fps,
    min(first_row) as first_moving_row,
    max(last_row) as last_moving_row
from spans
group by dataset, episode_index
having any_value(rows) is not null
