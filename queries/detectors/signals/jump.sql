/*
summary = "A value steps from one row to the next, and stays there."
explanation = """
Lost rows, a tracker that found its place again, or a changed zero. The step must be large for the dimension,
fast per second, and far rougher than the rows around it, so that a move over several rows is none. Across a gap in the
timestamps, it is scaled to the usual time between rows. A dimension that steps like this in most episodes,
as fingers under a two-valued command do, is taken to work that way, unless a joint's state steps at twice
the contrast. Exemptions are as for spike.
"""
remedy = "Look at the plot. Cut the episode there, or exclude it."
needs = "signals"
explained_by = ["spike", "state-stuck", "joined-episodes", "stale-feed"]

[settings]
min_share = { default = 0.135, help = "Least size, as a share of the dimension's span in the episode." }
min_feature_share = { default = 0.04, help = "Least size, as a share of the range of the feature's busier dimensions." }
min_contrast = { default = 4.6, help = "Its second difference over the largest within 0.3 s. Events are stored from measure.event_contrast on." }
min_times_usual = { default = 1.2, help = "Its size over the largest step of a usual episode." }
min_share_per_s = { default = 1.5, help = "Least speed of the step, in such spans a second." }
min_finger_share = { default = 0.5, help = "Least step of a finger, as a share of the fingers' usual range." }
*/
select
    dataset,
    episode_index,
    dimension,
    'medium' as severity,
    row as start_frame,
    end_row as end_frame,
    format('{} jumps by {:.4g} at row {}, {:.0f}% of its range.', dimension, size, row, 100 * share) as message
from signal_events
where not is_spike and row > 1
    -- Fingers refresh in steps, and are flung open and shut.
    and (role <> 'hand' or abs(size) >= jump.min_finger_share(dataset) * feature_range)
    and episode_share >= jump.min_share(dataset)
    and abs(size) >= jump.min_feature_share(dataset) * feature_range
    and episode_share * fps >= jump.min_share_per_s(dataset)
    and contrast >= jump.min_contrast(dataset)
    and (times_usual >= jump.min_times_usual(dataset) or times_usual is null
        or (contrast >= 2 * jump.min_contrast(dataset) and role <> 'hand' and side = 'state'))
