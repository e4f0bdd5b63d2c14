-- One row per frame in which all of the picture gets lighter or darker at once, as no moving scene does.
-- Key: clip_id, frame_index. `gain` is the logarithm of the factor.
/*
[settings]
min_share = { default = 0.04, reference = 0, help = "Least step, as a share of mean_gray." }
min_uniformity = { default = 0.8, reference = 0, max = 1, help = "Least step, as a share of block_mad." }
min_large_gain = { default = 1.5, min = 1, help = "Factor from which a step is too large for an object that comes into view." }
*/
create table light_steps as
select
    clip_id, frame_index, timestamp_ns, frame_end_ns, dataset, camera, gray_step, block_mad, block_change,
    ln((mean_gray + 1) / greatest(mean_gray - gray_step + 1, 1)) as gain,
    abs(gain) >= ln(light_steps.min_large_gain(dataset, camera)) as is_large
from picture_frames
-- In the column's own type, so that a scan can skip files by their statistics.
where (gray_step >= exposure.min_gray_step(dataset, camera)::float or gray_step <= -exposure.min_gray_step(dataset, camera)::float)
    and abs(gray_step) >= light_steps.min_share(dataset, camera) * mean_gray
    and abs(gray_step) >= light_steps.min_uniformity(dataset, camera) * coalesce(block_mad, 0)
