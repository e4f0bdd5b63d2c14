/*
summary = "Two cameras have traded keys, compared with most episodes."
explanation = """
USB devices come up in another order. One camera then shows the other's usual view, or the overview moves as a wrist camera does. Which
side is the true one, only the frames can say. Two wrist cameras that look alike are left to `cameras-crossed`.
"""
remedy = "Look at the frames. If the flagged episodes are the wrong ones, use `rayqc export dataset --repair cameras-traded`."
needs = "several scenes"
repair = "exchange_cameras"
covers_episode = true
in_reference = false
*/
select
    dataset,
    episode_index,
    'medium' as severity,
    0 as start_frame,
    length as end_frame,
    to_json({'cameras': cameras})::varchar as repair,
    difference || '.' as message
from traded_cameras
join episodes using (dataset, episode_index)
anti join (from pairing where verdict not in ('UNKNOWN', dataset_verdict)) using (dataset, episode_index)
