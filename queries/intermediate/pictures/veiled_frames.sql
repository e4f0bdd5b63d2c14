-- One row per frame whose change from the one before says nothing about motion. Key: clip_id, frame_index.
-- The picture is blank, or its light or its focus has just stepped.
/*
[settings]
max_blank_contrast = { default = 3, help = "Standard deviation of a blank picture's thumbnail, in gray levels." }
max_unevenness = { default = 4, help = "block_change over block_mad of a small step of light. An object changes only a part." }
max_focus_change = { default = 100, help = "block_change of a step of focus. A move changes detail too, and blocks by more." }
*/
create table veiled_frames as
select clip_id, frame_index, timestamp_ns, frame_end_ns, bool_or(is_blank) as is_blank
from (
    select *, true as is_blank from picture_frames where contrast <= veiled_frames.max_blank_contrast(dataset, camera)::float
        and edge_strength <= covered.max_edge_strength(dataset, camera)::float
    union all by name
    from light_steps where is_large or block_change <= veiled_frames.max_unevenness(dataset, camera) * block_mad
    union all by name
    from focus_steps where block_change <= veiled_frames.max_focus_change(dataset, camera)
)
group by all
