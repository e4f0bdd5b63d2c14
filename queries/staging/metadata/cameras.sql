-- One row per camera, as declared. Key: dataset, camera. `is_selected`: the configuration does not leave it out.
create table cameras as
select
    dataset,
    key as camera,
    dtype = 'image' as is_embedded,
    is_depth,
    not is_ignored(dataset, key) as is_selected,
    width,
    height,
    codec,
    pixel_format,
    fps
from features
where dtype in ('video', 'image')
