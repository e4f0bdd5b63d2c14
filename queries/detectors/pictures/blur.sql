/*
summary = "The picture is out of focus."
explanation = """
Edges are much softer, and detail is scarcer, than in the camera's best episodes, and the scene is not the cause. That is so while the camera is
fixed, or for the whole episode, or from one step of focus to the next. A wrist camera goes soft by degrees as it closes
on an object, which is the task, so it must be far softer. Edges that are soft by any standard need no norm.

max_lap_var is the plain test of the reference, off by default: it flags every close-up of a plain object.
"""
remedy = "Look at the frames. Clean the lens, and turn autofocus off."
needs = "frames"
explained_by = ["black", "covered", "exposure", "interleaved"]

[settings]
max_lap_var = { default = 0, reference = 12, help = "A frame is blurred up to this lap_var, whatever its edges. 0 is off." }
max_share = { default = 0.62, reference = 0, max = 1, help = "edge_sharpness and lap_var up to which a frame is soft, as shares of their norms." }
max_stepped_share = { default = 0.75, reference = 0, max = 1, help = "The same, if it stays so from one step of focus to the next, for twice min_duration_s." }
max_moving_share = { default = 0.45, reference = 0, max = 1, help = "The same, where a camera that moves gets there by degrees." }
max_sharpness = { default = 0.21, reference = 0, max = 1, help = "edge_sharpness up to which a frame is soft under any norm." }
min_edge_strength = { default = 30, help = "Gray levels that the strongest edge must span." }
min_duration_s = { default = 0.4, help = "Shortest fault." }
max_gap_s = { default = 0.2, reference = 0, help = "Faults this close are one." }
*/
with stepped as (
    select clip_id, frame_index
    from between_steps(focus_steps)
    join focus_norms using (clip_id)
    join picture_frames using (clip_id)
    where size_in + size_out > 0 and frame_index >= start_frame and frame_index < end_frame and end_frame - start_frame >= 2 * blur.min_duration_s(dataset, camera) * fps
    qualify max(edge_sharpness) over (partition by clip_id, start_frame) < less_sharp
),

flagged as (
    select
        *, null::varchar as variant, edge_sharpness as value,
        lap_var <= blur.max_lap_var(dataset, camera) and blur.max_lap_var(dataset, camera) > 0 as is_plain
    from picture_frames
    join focus_norms using (clip_id)
    left join stepped using (clip_id, frame_index)
    where is_plain or stepped.clip_id is not null
        -- A picture without an edge has no sharpness to judge.
        or (edge_sharpness < soft_below and edge_strength > blur.min_edge_strength(dataset, camera)
            -- An arm near the lens has strong, soft edges, while the scene behind it keeps its detail.
            and (lap_var < plain_below or edge_sharpness < blur.max_sharpness(dataset, camera)))
)

select
    *,
    'medium' as severity,
    format('Blurred for {:.1f} s, with ', duration_s) || if(
        2 * plain_frames > bad_frames,
        format('lap_var {:.1f}; blur.max_lap_var is {:g}.', plain_lap_var, blur.max_lap_var(dataset, camera)),
        format('edge_sharpness {:.2f}; the camera''s norm is {:.2f}.', mean_value, coalesce(usual_sharpness, 0))
    ) as message
from intervals(flagged, blur.min_duration_s(dataset, camera), blur.max_gap_s(dataset, camera)) as spans
join focus_norms using (clip_id),
lateral (
    select count(*) as plain_frames, avg(lap_var) as plain_lap_var
    from flagged
    where is_plain and clip_id = spans.clip_id and frame_index between spans.start_frame and spans.end_frame - 1
)
