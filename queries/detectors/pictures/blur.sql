/*
summary = "The picture is out of focus."
explanation = """
A plain scene has a low lap_var too, so rayqc asks how sharp the strongest edge is, in its sharper direction:
a fast move blurs only one. Soft edges count when one of three things rules out the scene as the cause.

Detail fell from one frame to the next, and came back as suddenly. Or strong edges are in view and far softer
than the camera's norm; for a camera that moves, and so meets objects too near to focus on, they must be
softer still. Or the whole episode is soft, which needs no norm.

max_lap_var is the plain test of the reference, off by default: it flags every close-up of a plain object.
"""
remedy = "Look at the frames. Clean the lens, and turn autofocus off."
needs = "frames"
explained_by = ["black", "covered", "exposure", "interleaved"]

[settings]
max_lap_var = { default = 0, reference = 12, help = "A frame is blurred up to this lap_var, whatever its edges. 0 is off." }
uses_edges = { default = true, reference = false, help = "Whether the settings down to max_episode_share apply." }
min_detail_step = { default = 1.65, min = 1, help = "Factor by which lap_var steps between two frames." }
min_detail_plunge = { default = 6, min = 1, help = "Factor from which a step down and one back up need no other evidence." }
min_edge_step = { default = 1.22, min = 1, help = "Factor by which edge_sharpness steps with it." }
min_edge_swing = { default = 1.75, min = 1, help = "Its step down and its step back up, multiplied." }
max_stepped_share = { default = 0.72, max = 1, help = "edge_sharpness between the steps, as a share of the usual." }
max_sharpness = { default = 0.4, max = 1, help = "Without steps, edge_sharpness must be at most this, and:" }
max_fixed_share = { default = 0.55, max = 1, help = "at most this share of the usual, for a fixed camera;" }
max_moving_share = { default = 0.38, max = 1, help = "at most this share, for a camera that moves." }
max_episode_sharpness = { default = 0.33, max = 1, help = "An episode is blurred throughout if its sharper frames reach only this." }
max_episode_share = { default = 0.65, max = 1, help = "The same, as a share of the usual." }
min_duration_s = { default = 0.4, help = "Shortest fault." }
max_gap_s = { default = 0.1, reference = 0, help = "Faults this close are one." }
*/
with steps as (
    select clip_id, null::varchar as variant, frame_index, -ln(edge_sharpness_ratio) as size, greatest(lap_var_ratio, 1 / lap_var_ratio) >= blur.min_detail_plunge(dataset, camera) as is_plunge
    from picture_frames
    where blur.uses_edges(dataset, camera)
        and (lap_var_ratio <= (1 / blur.min_detail_step(dataset, camera))::float or lap_var_ratio >= blur.min_detail_step(dataset, camera)::float)
        and sign(lap_var_ratio - 1) * ln(edge_sharpness_ratio) >= ln(blur.min_edge_step(dataset, camera))
        and abs(gray_step) < 0.2 * mean_gray
),

-- No move changes detail this much at once, so lesser steps between two of these do not count.
plunges as (
    select * from steps where is_plunge
),

stepped as (
    select stretch.clip_id, start_frame, end_frame, size_in is not null and size_out is not null as has_both_steps
    from between_steps(steps) as stretch
    join clip_pictures using (clip_id)
    where coalesce(size_in, 0) + coalesce(size_out, 0) >= ln(blur.min_edge_swing(dataset, camera))
        and least(end_frame, frames) - start_frame >= blur.min_duration_s(dataset, camera) * fps
),

soft_stretches as (
    select clip_id, start_frame, end_frame
    from stepped
    join picture_frames using (clip_id)
    join camera_norms using (dataset, camera)
    where frame_index >= start_frame and frame_index < end_frame
    group by clip_id, start_frame, end_frame, has_both_steps, dataset, camera, usual_sharpness, usual_edge_strength
    having avg(edge_sharpness) <= blur.max_stepped_share(dataset, camera) * usual_sharpness
        and max(edge_sharpness) <= usual_sharpness
        -- Lost focus holds detail down. In motion blur the sensor's grain comes and goes with the keyframes.
        and max(lap_var_ratio) filter (frame_index > start_frame) < 2.5
        -- With only one step to go by, a move to a near object looks the same, so it must be softer.
        and (has_both_steps or avg(edge_sharpness) <= blur.max_fixed_share(dataset, camera) * usual_sharpness)
        and avg(edge_strength) >= 0.4 * usual_edge_strength
    union all
    select clip_id, start_frame, end_frame
    from between_steps(plunges)
    join picture_frames using (clip_id)
    join camera_norms using (dataset, camera)
    where size_in is not null and size_out is not null and frame_index >= start_frame and frame_index < end_frame
    group by clip_id, start_frame, end_frame, dataset, camera, usual_sharpness
    having avg(edge_sharpness) <= blur.max_stepped_share(dataset, camera) * usual_sharpness
        -- A grainy sensor's keyframes plunge too, but every time.
        and max(lap_var_ratio) filter (frame_index > start_frame) < blur.min_detail_plunge(dataset, camera)
    union all
    select clip_id, 0, 1 << 30
    from clip_pictures
    where blur.uses_edges(dataset, camera) and edge_strength >= 30 and best_sharpness <= greatest(
        blur.max_episode_sharpness(dataset, camera), blur.max_episode_share(dataset, camera) * usual_sharpness
    )
),

flagged as (
    select clip_id, null::varchar as variant, frame_index, timestamp_ns, frame_end_ns, lap_var as value
    from picture_frames
    where lap_var <= blur.max_lap_var(dataset, camera) and blur.max_lap_var(dataset, camera) > 0
    union
    select clip_id, null, frame_index, timestamp_ns, frame_end_ns, lap_var
    from picture_frames
    join soft_stretches using (clip_id)
    where frame_index >= start_frame and frame_index < end_frame
    union
    select clip_id, null, frame_index, timestamp_ns, frame_end_ns, lap_var
    from picture_frames
    join camera_norms using (dataset, camera)
    where blur.uses_edges(dataset, camera)
        and edge_sharpness <= blur.max_sharpness(dataset, camera)::float
        and edge_sharpness <= usual_sharpness * if(is_fixed, blur.max_fixed_share(dataset, camera), blur.max_moving_share(dataset, camera))
        and edge_strength >= if(is_fixed, 0.3, 0.5) * usual_edge_strength
),

limits as (
    select dataset, camera, blur.min_duration_s(dataset, camera) as min_duration_s, blur.max_gap_s(dataset, camera) as max_gap_s
    from cameras
)

select
    *,
    'medium' as severity,
    format('Blurred for {:.1f} s, with lap_var {:.1f}.', duration_s, mean_value) as message
from intervals(flagged, limits, no_findings)
