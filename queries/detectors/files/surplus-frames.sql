/*
summary = "The video goes on after the last row."
explanation = """
Usually a discarded take that was left in the file. Training never asks for those frames, and the picture
rules ignore them.
"""
remedy = "Keep the episode. `rayqc export dataset` trims the tail."
needs = "container"
mended_by_export = true
*/
select
    dataset,
    episode_index,
    camera,
    clips.path,
    'medium' as severity,
    greatest(clips.length, rows) as start_frame,
    indexed_frames as end_frame,
    format('{} has {} frames for {} rows.', clips.path, indexed_frames, start_frame) as message
from clips
left join episode_rows using (dataset, episode_index)
where indexed_frames > greatest(clips.length, rows)
