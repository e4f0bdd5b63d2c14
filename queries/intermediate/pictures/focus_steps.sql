-- One row per frame in which edges and fine detail both soften at once, or both sharpen. Key: clip_id, frame_index.
-- `size` is the logarithm of the factor by which the edges soften.
/*
[settings]
min_edge_step = { default = 1.2, min = 1, help = "Factor by which edge_sharpness steps between two frames." }
min_detail_step = { default = 1.65, min = 1, help = "Factor by which lap_var steps with it." }
sharp_frames = { default = 3, min = 1, help = "Frames on its sharp side that must all be so, since grain and keyframes sharpen single ones." }
*/
create table focus_steps as
with around as (
    select
        clip_id, frame_index as step, sign(1 - lap_var_ratio) as way, focus_steps.sharp_frames(dataset, camera)::int as reach,
        unnest(range(step - if(way > 0, reach, 2), step + if(way > 0, 2, reach))) as frame_index
    from picture_frames
    anti join (from light_steps where is_large) using (clip_id, frame_index)
    where abs(ln(lap_var_ratio + 1e-9)) >= ln(focus_steps.min_detail_step(dataset, camera))
),

lasting as (
    select clip_id, step as frame_index, way, min(edge) filter (is_before) - max(edge) filter (not is_before) as edge_step
    from (select *, frame_index < step as is_before, way * ln(edge_sharpness + 1e-9) as edge, way * ln(lap_var + 1e-9) as detail from around join picture_frames using (clip_id, frame_index))
    group by clip_id, step, way, dataset, camera
    having edge_step >= ln(focus_steps.min_edge_step(dataset, camera))
        and min(detail) filter (is_before) - max(detail) filter (not is_before) >= ln(focus_steps.min_detail_step(dataset, camera))
)

select clip_id, frame_index, timestamp_ns, frame_end_ns, dataset, camera, block_change, null as variant, way * edge_step as size
from lasting
join picture_frames using (clip_id, frame_index)
