-- One row per frame whose change from the one before says nothing about motion. Key: clip_id, frame_index.
-- The picture is blank, or its light or its focus has just stepped.
create table veiled_frames as
-- One test a scan, in the column's own type, so that each can skip files by their statistics.
select clip_id, frame_index, timestamp_ns, frame_end_ns from picture_frames where black_ratio >= 0.99
union
select clip_id, frame_index, timestamp_ns, frame_end_ns from picture_frames where edge_strength <= 16::float and contrast <= 3::float
union
select clip_id, frame_index, timestamp_ns, frame_end_ns
from picture_frames
where (gray_step >= 3::float or gray_step <= -3::float)
    -- Light moves all of the picture in one direction. So does a dark object that comes into view, but only a part of it.
    and abs(gray_step) >= 0.9 * block_mad
    and (block_change <= 4 * block_mad or abs(gray_step) >= 0.2 * greatest(mean_gray, mean_gray - gray_step))
union
select clip_id, frame_index, timestamp_ns, frame_end_ns
from picture_frames
where (lap_var_ratio >= 1.65::float or lap_var_ratio <= 0.6::float)
    and sign(lap_var_ratio - 1) * ln(edge_sharpness_ratio) >= 0.2
    -- A move changes the detail too. Focus alone leaves the blocks nearly as they were, and shifts none by half the scale.
    and (block_change < 40 or (lap_var_ratio not between 0.25 and 4 and block_change < 128 and block_mad <= 0.3 * contrast))
