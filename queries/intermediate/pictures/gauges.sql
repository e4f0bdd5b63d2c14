-- One row per clip and test that a picture rule puts its frames to, with the threshold that the settings and the camera's
-- norm come to. Key: clip_id, rank. A test that is switched off has no row.
create view gauges as
select dataset, episode_index, camera, clip_id, tests.*
from (select dataset, episode_index, camera, clip_id from clip_pictures)
join light_norms using (clip_id)
join focus_norms using (clip_id)
join (select dataset, camera, width from cameras) using (dataset, camera),
lateral (values
    (1, 'black', null, 'black_ratio', false, black.min_black_ratio(dataset, camera), 'black.min_black_ratio'),
    (2, 'exposure', 'dark', 'black_ratio', false, exposure.min_black_ratio(dataset, camera), 'exposure.min_black_ratio'),
    (3, 'exposure', 'dark', 'peak_gray', true, nullif(dark_up_to, 0), 'exposure.max_peak_gray, or max_peak_share of the norm'),
    (4, 'exposure', 'bright', 'bright_ratio', false, exposure.min_bright_ratio(dataset, camera), 'exposure.min_bright_ratio'),
    (5, 'exposure', 'bright', 'bright_ratio', false, bright_from, 'exposure.min_extra_bright_ratio over the norm'),
    (6, 'exposure', 'hunting', 'gray_step', false, exposure.min_gray_step(dataset, camera), 'exposure.min_gray_step'),
    (7, 'blur', null, 'lap_var', true, nullif(blur.max_lap_var(dataset, camera), 0), 'blur.max_lap_var'),
    (8, 'blur', null, 'edge_sharpness', true, nullif(soft_below, 0), 'blur.max_sharpness, or its share of the norm'),
    (9, 'blur', null, 'edge_sharpness', true, nullif(less_sharp, 0), 'blur.max_stepped_share of the norm'),
    (10, 'freeze', null, 'block_change', true, if(still_spans.uses_evidence(dataset, camera), still_limit(dataset, camera, width), null), 'freeze.max_block_change'),
    (11, 'freeze', null, 'mad', true, "freeze".max_mad(dataset, camera), 'freeze.max_mad'),
    (12, 'covered', null, 'edge_strength', true, covered.max_edge_strength(dataset, camera), 'covered.max_edge_strength'),
    (13, 'interleaved', null, 'two_back_share', true, interleaved.max_two_back_share(dataset, camera), 'interleaved.max_two_back_share'),
    (14, 'low-frame-rate', null, 'block_change', false, clip_pictures.min_clear_change(dataset, camera), 'clip-pictures.min_clear_change')
) as tests (rank, rule, variant, metric, is_low_bad, threshold, basis)
where threshold is not null
