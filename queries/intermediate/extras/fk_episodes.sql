-- One row per episode and arm with a logged pose: the rows in which it is not where the joints put it.
-- Key: dataset, episode_index, arm.
-- `is_explained`: the dataset's reading fits this arm at all. If not, no episode can be blamed.
create table fk_episodes as
with timing as (
    -- Where nearly all episodes agree even in motion, joints and pose are read together, and a delay excuses nothing.
    select dataset, arm, count(*) >= 4 and quantile_disc(largest_error_m, 0.75) <= fk_mismatch.max_position_error_m(dataset) / 5 as is_exact
    from (select dataset, arm, list_max(position_error_m) as largest_error_m from arm_kinematics)
    group by dataset, arm
),

marked as (
    select
        *,
        if(is_exact, 0, fk_mismatch.max_delay_rows(dataset)) as delay_rows,
        position_error_m > fk_mismatch.max_position_error_m(dataset) + delay_rows * position_step_m as is_misplaced,
        coalesce(rotation_error_deg > fk_mismatch.max_rotation_error_deg(dataset) + delay_rows * rotation_step_deg, false) as is_turned,
        is_misplaced or is_turned as is_off
    from fk_errors
    join timing using (dataset, arm)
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
