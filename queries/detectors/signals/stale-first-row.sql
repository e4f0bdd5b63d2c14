/*
summary = "The first row's state is left over from before the take."
explanation = """
An arm cannot move far within one row and then stand still. A recorder that saves its last reading before it takes a
new one gives each episode the pose in which the one before ended.
"""
remedy = "`rayqc export dataset` cuts the row. Have the recorder read the robot before it saves the first one."
needs = "signals"
explained_by = ["stale-feed"]

[settings]
min_share = { default = 0.1, help = "Least step, as a share of the joint's usual range." }
min_contrast = { default = 10, help = "The step over the largest change of motion in the 0.3 s after it." }
*/
select
    dataset,
    episode_index,
    arg_max(dimension, (share, id)) as dimension,
    'medium' as severity,
    0 as start_frame,
    1 as end_frame,
    arg_max(format('In row 0, {} is {:.4g} from row 1.', signal_events.dimension, abs(size)), (share, id)) as message
from signal_events
where row = 1 and share >= stale_first_row.min_share(dataset) and contrast >= stale_first_row.min_contrast(dataset)
group by dataset, episode_index
