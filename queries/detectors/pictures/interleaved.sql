/*
summary = "Frames alternate between two recordings."
explanation = """
Each frame resembles the one two back far more than its neighbour. It happens when two takes or two cameras
write their images to one folder. It takes eight such frames to tell.
"""
remedy = "Exclude the episode, and give each recording its own folder."
needs = "scenes"
explained_by = ["black", "covered"]
in_reference = false

[settings]
min_block_mad = { default = 2, help = "Least change from the previous frame, in gray levels." }
max_two_back_share = { default = 0.65, max = 1, help = "Change from two frames back, as a share of that." }
min_duration_s = { default = 0.5, help = "Shortest fault." }
max_gap_s = { default = 0.3, help = "Faults this close are one." }
*/
with flagged as (
    select clip_id, null::varchar as variant, frame_index, timestamp_ns, frame_end_ns, block_mad_two_back / block_mad as value
    from picture_frames
    where block_mad >= interleaved.min_block_mad(dataset, camera)
        and block_mad_two_back <= interleaved.max_two_back_share(dataset, camera) * block_mad
        -- Exposure that hunts from frame to frame changes all of the picture in one direction.
        and abs(gray_step) < 0.75 * block_mad
),

limits as (
    select dataset, camera, interleaved.min_duration_s(dataset, camera) as min_duration_s, interleaved.max_gap_s(dataset, camera) as max_gap_s
    from cameras
)

select
    *,
    'high' as severity,
    format('For {:.1f} s, frames differ {:.0f} times less from two back than from their neighbours.', duration_s, 1 / greatest(mean_value, 0.01)) as message
from intervals(flagged, limits, no_findings)
where bad_frames >= greatest(8, 0.6 * (end_frame - start_frame))
