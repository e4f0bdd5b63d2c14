-- One row per measured colour clip: its pictures in sum. Key: clip_id.
-- A clear change is well above any codec noise. It follows a repeat if two frames back is no further off than one.
create table clip_pictures as
with sums as (
    select
        clip_id,
        count(*) as frames,
        avg(edge_sharpness) + 1.5 * sqrt(greatest(avg(edge_sharpness * edge_sharpness) - avg(edge_sharpness) ** 2, 0)) as best_sharpness,
        avg(edge_strength) as edge_strength,
        max(peak_gray) as peak_gray,
        avg(warmth) as warmth,
        avg(coolness) as coolness,
        count_if(block_change >= 20)::bigint as clear_changes,
        count_if(block_change >= 20 and abs(block_mad_two_back - block_mad) <= 0.12 * block_mad)::bigint as changes_after_repeat
    from picture_frames
    group by clip_id
)

select dataset, episode_index, camera, path, fps, sums.*, camera_norms.* exclude (dataset, camera)
from sums
join clips using (clip_id)
left join camera_norms using (dataset, camera)
where state = 'measured' and not is_depth
