-- One row per episode and arm with a logged pose: the rows in which it is not where the joints put it.
-- Key: dataset, episode_index, arm.
-- `is_explained`: the dataset's reading fits this arm at all. If not, no episode can be blamed.
create table fk_episodes as
with marked as (
    select
        *,
        position_error_m > fk_mismatch.max_position_error_m(dataset) + fk_mismatch.max_delay_rows(dataset) * position_step_m as is_misplaced,
        coalesce(rotation_error_deg > fk_mismatch.max_rotation_error_deg(dataset) + fk_mismatch.max_delay_rows(dataset) * rotation_step_deg, false) as is_turned,
        is_misplaced or is_turned as is_off
    from fk_errors
    where position_error_m is not null
),

counted as (
    select
        dataset,
        episode_index,
        arm,
        count(*) as rows,
        count(*) filter (is_off) as bad_frames,
        count(*) filter (is_turned) as turned_frames,
        min(frame_index) filter (is_off) as start_frame,
        max(frame_index) filter (is_off) + 1 as end_frame,
        max(position_error_m) as position_error_m,
        max(rotation_error_deg) as rotation_error_deg
    from marked
    group by dataset, episode_index, arm
)

select *, avg((bad_frames >= 0.9 * rows)::int) over (partition by dataset, arm) <= 0.5 as is_explained
from counted
