/*
summary = "The robot stands still at the start or the end, or throughout."
explanation = """
Long waits teach a policy to wait. They are a note, and `rayqc export mask` marks their frames. An episode in
which nothing moves asks for review. A gripper's opening or closing counts as motion.
"""
remedy = "Mask or trim the idle frames. Exclude a motionless episode."
needs = "arms"
explained_by = ["state-stuck"]

[settings]
max_speed_share = { default = 0.1, max = 1, help = "An arm is still up to this share of the dataset's brisk speed." }
min_motionless_s = { default = 1, help = "Shortest episode that can be called motionless." }
min_duration_s = { default = 2, help = "Shortest wait that is noted." }
*/
with spans as (
    select dataset, episode_index, fps, unnest([
        {'variant': 'start', 'start_frame': 0, 'end_frame': first_moving_row},
        {'variant': 'end', 'start_frame': last_moving_row + 1, 'end_frame': rows},
        {'variant': 'motionless', 'start_frame': 0, 'end_frame': if(first_moving_row is null, rows, null)}
    ], max_depth := 2)
    from episode_activity
)

select
    dataset,
    episode_index,
    variant,
    if(variant = 'motionless', 'medium', 'info') as severity,
    start_frame,
    end_frame,
    format('The robot is still for {} {:.1f} s.', case variant when 'start' then 'the first' when 'end' then 'the last' else 'all' end, (end_frame - start_frame) / fps) as message
from spans
where (end_frame - start_frame) / fps >= if(variant = 'motionless', idle.min_motionless_s(dataset), idle.min_duration_s(dataset))
