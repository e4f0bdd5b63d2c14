-- One row per camera: what its pictures are usually like, from a bounded sample of frames. Key: dataset, camera.
-- `is_fixed`: when its picture changes, only a small part of it does, and no shift of the whole explains that.
create table camera_norms as
with sampled_clips as (
    select episode_index, clip_id
    from clips
    where state = 'measured'
    qualify row_number() over (partition by dataset, camera order by hash(episode_index)) <= 100
)

select
    dataset,
    camera,
    median(mean_gray) as usual_gray,
    median(bright_ratio) as usual_bright_ratio,
    -- Faults only ever lower these three, so a high quantile stands even if half the footage is spoilt.
    quantile_cont(peak_gray, 0.7) as usual_peak_gray,
    quantile_cont(edge_sharpness, 0.7) as usual_sharpness,
    quantile_cont(edge_strength, 0.7) as usual_edge_strength,
    quantile_cont(block_mad / block_change, 0.75) filter (block_change >= 25 and abs(gray_step) < 0.7 * block_mad) as changing_share,
    coalesce(changing_share < 0.05, true) and coalesce(median(shift_fit) filter (block_change >= 25) < 0.6, true) as is_fixed
from picture_frames
semi join sampled_clips using (episode_index, clip_id)
semi join (select distinct episode_index from sampled_clips) using (episode_index)
where black_ratio < 0.99 and frame_index < 20000
group by dataset, camera
