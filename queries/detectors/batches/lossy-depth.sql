/*
summary = "Depth went through an 8-bit colour encoder."
explanation = """
Depth needs more than 256 levels, and a colour codec smears it across edges. Where all of a camera's videos are so, it is
one finding for the camera.
"""
remedy = "Encode the depth again from its source, as LeRobot's depth encoder does."
needs = "container"
*/
with stored as (
    select
        *,
        regexp_full_match(pixel_format, 'yuvj?\d+p|nv\d+') as is_lossy,
        bool_and(is_lossy) over (partition by dataset, camera) as is_everywhere
    from clips
    where is_depth and pixel_format is not null
)

select
    dataset,
    if(is_everywhere, null, episode_index) as episode,
    episode as episode_index,
    camera,
    min(path) as path,
    if(is_everywhere, 'medium', 'high') as severity,
    format('{} holds depth as 8-bit colour video ({}).', min(path), min(pixel_format)) as message
from stored
where is_lossy
group by dataset, episode, camera, is_everywhere
