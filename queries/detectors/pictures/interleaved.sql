/*
summary = "Frames alternate between two recordings."
explanation = """
Each frame resembles the one two back far more than its neighbour. It happens when two takes or two cameras
write their images to one folder.
"""
remedy = "Exclude the episode, and give each recording its own folder."
needs = "scenes"
explained_by = ["black", "covered"]
in_reference = false

[settings]
min_block_mad = { default = 2, help = "Least change from the previous frame, in gray levels." }
max_two_back_share = { default = 0.65, max = 1, help = "Change from two frames back, as a share of that." }
min_frames = { default = 8, help = "Fewest such frames." }
min_share = { default = 0.6, max = 1, help = "Their least share of the stretch." }
min_duration_s = { default = 0.5, help = "Shortest fault." }
max_gap_s = { default = 0.3, help = "Faults this close are one." }
*/
with flagged as (
    select *, null::varchar as variant, block_mad_two_back / block_mad as value
    from picture_frames
    where block_mad >= interleaved.min_block_mad(dataset, camera)
        and block_mad_two_back <= interleaved.max_two_back_share(dataset, camera) * block_mad
        -- Exposure that hunts from frame to frame changes all of the picture in one direction.
        and abs(gray_step) < light_steps.min_uniformity(dataset, camera) * block_mad
)

select
    *,
    'high' as severity,
    format('For {:.1f} s, frames differ {:.0f}% less from two back than from their neighbours.', duration_s, 100 * (1 - mean_value)) as message
from intervals(flagged, interleaved.min_duration_s(dataset, camera), interleaved.max_gap_s(dataset, camera))
where bad_frames >= greatest(interleaved.min_frames(dataset, camera), interleaved.min_share(dataset, camera) * (end_frame - start_frame))
