/*
summary = "The official loader cannot pair rows with their frames."
explanation = """
rayqc works out, for each row, the frame that LeRobot 0.7 (0.3.3 for v2.x) would take with each video backend.
It reports the first row for which that raises FrameTimestampError or is the wrong frame, and the tolerance_s
that would be needed. A gap between episodes throws off torchcodec's frame numbers, so it can fail where
pyav does not.
"""
remedy = """
Train with the --tolerance_s or --dataset.video_backend that works, or write a clean copy with `rayqc export
dataset`.
"""
needs = "lookup"
mended_by_export = true
explained_by = ["timestamps", "frames-missing", "video-shifted", "row-count"]
is_essential = true

[settings]
tolerance_s = { default = 1e-4, help = "The tolerance_s that you train with." }
*/
select
    dataset,
    episode_index,
    camera,
    coalesce(backend, 'both backends') as variant,
    'medium' as severity,
    first_row as start_frame,
    first_row + 1 as end_frame,
    loader_effect,
    tolerance_s,
    consequence as message
from episode_lookups
