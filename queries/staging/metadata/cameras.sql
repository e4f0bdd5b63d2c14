-- One row per camera, as declared. Key: dataset, camera.
create table cameras as
select
    dataset,
    key as camera,
    dtype = 'image' as is_embedded,
    is_depth,
    key in selected_cameras as is_selected,
    width,
    height,
    codec,
    pixel_format,
    fps
from features
where dtype in ('video', 'image')
