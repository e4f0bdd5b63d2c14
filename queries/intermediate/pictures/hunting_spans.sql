-- One row per stretch in which the light steps up and down. Key: clip_id, start_frame.
/*
[settings]
min_turns = { default = 3, reference = 0, help = "How often the steps must change their direction." }
max_pause_s = { default = 0.35, reference = 0, help = "Longest pause between them." }
*/
create view hunting_spans as
with steps as (
    select *, 'hunting' as variant, abs(gray_step) as value, gray_step * lag(gray_step) over (partition by clip_id order by frame_index) < 0 as is_turn
    from light_steps
)

from intervals(steps, 0, greatest(exposure.max_gap_s(dataset, camera), hunting_spans.max_pause_s(dataset, camera))) as spans
where duration_s >= exposure.min_duration_s(dataset, camera) and hunting_spans.min_turns(dataset, camera)
    <= (select count(*) from steps where is_turn and clip_id = spans.clip_id and frame_index between start_frame + 1 and end_frame - 1)
