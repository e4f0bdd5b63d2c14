/*
summary = "A value steps from one row to the next, and stays there."
explanation = """
Lost rows, a tracker that found its place again, or a changed zero: the step is large for the dimension, and far sharper
than the rows around it. It must also be too fast for motion, or be a step of the state that no action asked for.
A dimension that steps as far in most episodes, as fingers under a two-valued command do, works that way. Speeds are
exempt, and all that is exempt from `spike`.
"""
remedy = "Look at the plot. Cut the episode there, or exclude it."
needs = "signals"
explained_by = ["spike", "state-stuck", "joined-episodes", "stale-feed"]

[settings]
min_share = { default = 0.135, help = "Least size, as a share of the dimension's span in the episode." }
min_feature_share = { default = 0.04, help = "Least size, as a share of the range of the feature's busier dimensions." }
min_contrast = { default = 4.6, help = "Its second difference over the largest within 0.3 s. Events are stored from measure.event_contrast on." }
min_times_usual = { default = 1.2, help = "Its size over the largest step of a usual episode." }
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
where not is_spike and not is_rate and row > 1
    -- Fingers refresh in steps, and are flung open and shut.
    and (role <> 'hand' or abs(size) >= jump.min_finger_share(dataset) * feature_range)
    and episode_share >= jump.min_share(dataset)
    and abs(size) >= jump.min_feature_share(dataset) * feature_range
    and (is_too_fast or (not is_asked and (dataset, id) in (select (dataset, drives) from contract join action_kinds using (dataset, id) where is_trusted)))
    and contrast >= jump.min_contrast(dataset)
    and (times_usual >= jump.min_times_usual(dataset) or (contrast >= signal_events.sure_contrast(dataset) and not may_grip and side = 'state'))
