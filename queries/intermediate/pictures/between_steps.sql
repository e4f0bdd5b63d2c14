-- The stretches between a step into a state and the step out of it. One row per stretch.
--
-- `steps` names a table of frames: clip_id, variant, frame_index, and `size`, positive going in and negative coming out.
-- A stretch starts at the largest step in since the last step out. One with a single step runs to the clip's edge.
create macro between_steps(steps) as table
with numbered as (
    select
        *,
        count(*) filter (size < 0) over (
            partition by clip_id, variant order by frame_index rows between unbounded preceding and 1 preceding
        ) as stretch
    from query_table(steps)
)

select
    clip_id,
    variant,
    coalesce(arg_max(frame_index, size) filter (size > 0), 0) as start_frame,
    coalesce(min(frame_index) filter (size < 0), 1 << 30) as end_frame,
    max(size) filter (size > 0) as size_in,
    -min(size) filter (size < 0) as size_out
from numbered
group by clip_id, variant, stretch
having size_in is not null or stretch = 0
