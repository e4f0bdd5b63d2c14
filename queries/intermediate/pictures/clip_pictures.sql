-- One row per measured or screened colour clip: its pictures in sum, beside its camera's norms. Key: clip_id.
-- Faults only ever lower light and sharpness, so those norms come from the best frames of the best clips.
/*
[settings]
min_clear_change = { default = 20, help = "block_change from which a picture has changed, whatever the codec's noise." }
max_fixed_share = { default = 0.37, max = 1, help = "A camera is fixed if a clear change moves at most this share of its edges." }
max_repeat_excess = { default = 0.12, help = "A change follows a repeat if two frames back is within this share of one." }
*/
create table clip_pictures as
with sums as (
    select
        clip_id,
        count(*) as frames,
        avg(sharpness) as mean_sharpness,
        exp(avg(ln(lap_var + 1))) as detail,
        least(mean_sharpness + stddev_pop(sharpness), max(sharpness)) as best_sharpness,
        least(avg(peak_gray) + stddev_pop(peak_gray), max(peak_gray)) as best_peak_gray,
        1 / avg(if(seam > 1, 1 / seam, 1)) as usual_seam,
        avg(if(is_clear, block_mad, null)) as usual_block_mad,
        avg(bright_ratio) as clip_bright_ratio,
        [avg(warmth - coolness), avg(warmth_by_light), avg(warmth_by_hue)] as tint,
        count_if(is_clear)::bigint as clear_changes,
        count_if(is_clear and abs(block_mad_two_back - block_mad) <= clip_pictures.max_repeat_excess(dataset, camera) * block_mad) / nullif(clear_changes, 0) as repeat_share,
        -- Format 1 did not measure this, and gets the lenient limits of a camera that moves.
        avg(if(is_clear, coalesce(moved_share, 1), null)) as moved_share
    from (
        select
            *,
            block_change >= clip_pictures.min_clear_change(dataset, camera) as is_clear,
            if(edge_strength >= blur.min_edge_strength(dataset, camera), edge_sharpness, null) as sharpness
        from seen_frames
    )
    group by clip_id
)

select
    dataset, episode_index, camera, path, fps, state, sums.* replace (if(state = 'screened', indexed_frames, sums.frames) as frames),
    median(clip_bright_ratio) over of_camera as usual_bright_ratio,
    quantile_cont(best_peak_gray, 0.9) over of_camera as usual_peak_gray,
    -- Format 1 measured no tint, and sharpness on another scale.
    quantile_cont(best_sharpness, 0.9) over (partition by dataset, camera, tint[2] is null) as usual_sharpness,
    quantile_cont(detail, 0.9) over of_camera as usual_detail,
    median(moved_share) over of_camera <= clip_pictures.max_fixed_share(dataset, camera) as is_fixed
from sums
join clips using (clip_id)
where state in ('measured', 'screened') and not is_depth
window of_camera as (partition by dataset, camera)
