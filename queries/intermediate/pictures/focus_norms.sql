-- One row per clip of `clip_pictures`: the limits that the settings of `blur` come to for it. Key: clip_id.
create view focus_norms as
select
    clip_id, fps, usual_sharpness,
    blur.max_share(dataset, camera) * usual_sharpness as soft,
    blur.max_stepped_share(dataset, camera) * usual_sharpness as less_sharp,
    if(
        is_fixed is not false or (mean_sharpness <= soft and best_sharpness <= less_sharp) or best_sharpness <= blur.max_sharpness(dataset, camera),
        greatest(soft, blur.max_sharpness(dataset, camera)),
        blur.max_moving_share(dataset, camera) * usual_sharpness
    ) as soft_below,
    blur.max_share(dataset, camera) * usual_detail as plain_below
from clip_pictures
