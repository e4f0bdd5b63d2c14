-- One row per clip of `clip_pictures`: how far its tint is from its camera's usual one, and how far with red and blue
-- exchanged. Key: clip_id.
create table clip_tints as
select
    dataset, episode_index, camera, clip_id, path, state, frames,
    -- A new list, since list_distance refuses the nulls of rows that were filtered out too.
    list_distance([tint[1], tint[2], tint[3]], usual_tint) as as_recorded,
    list_distance([-tint[1], -tint[2], -tint[3]], usual_tint) as as_exchanged
from (
    select *, [median(tint[1]) over of_camera, median(tint[2]) over of_camera, median(tint[3]) over of_camera] as usual_tint
    from clip_pictures
    where tint[2] is not null
    window of_camera as (partition by dataset, camera)
)
