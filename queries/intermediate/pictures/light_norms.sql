-- One row per clip of `clip_pictures`: the limits that the settings of `exposure` come to for it. Key: clip_id.
create view light_norms as
select
    clip_id,
    greatest(exposure.max_peak_gray(dataset, camera), exposure.max_peak_share(dataset, camera) * usual_peak_gray) as dark_up_to,
    exposure.min_extra_bright_ratio(dataset, camera) + usual_bright_ratio as bright_from,
    is_fixed is not false or best_peak_gray <= dark_up_to as applies_throughout
from clip_pictures
