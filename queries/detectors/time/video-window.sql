/*
summary = "An episode's declared time span in the video is not its length."
explanation = """
`(to_timestamp - from_timestamp) x fps` should equal `length`. The loader ignores to_timestamp, but LeRobot's
editing tools abort on it. A span with too few or too many frames in it is reported as such instead.
"""
remedy = "Write new metadata with `rayqc export dataset`."
needs = "container"
mended_by_export = true
explained_by = ["rate-mismatch", "frame-timing"]
*/
select
    dataset,
    episode_index,
    camera,
    path,
    'medium' as severity,
    format('The span from {:.4f} to {:.4f} s is {:.1f} frames long; length is {}.', from_s, to_s, (to_s - from_s) * fps, length) as message
from clips
semi join (select dataset from declared_datasets where is_v3) using (dataset)
where indexed_frames = length and abs((to_s - from_s) * fps - length) >= 0.5
