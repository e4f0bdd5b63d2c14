/*
summary = "A value leaps for a row or two, and comes back."
explanation = """
A dropped packet or a misread encoder: the leap is large for the dimension, and far sharper than the rows around it, so a
shaky hand is no spike, nor is a slow one that an action asked for. An operator may tap a speed on one axis, so a speed must leap on several, for one row. Grippers,
switches, tokens and masked rows are exempt, and angles are unwrapped first.
"""
remedy = "Look at the plot. Replace the value with the mean of its neighbours, or exclude the episode."
needs = "signals"

[settings]
min_share = { default = 0.135, help = "Least size, as a share of the dimension's span in the episode." }
min_feature_share = { default = 0.05, help = "Least size, as a share of the range of the feature's busier dimensions." }
min_contrast = { default = 4.6, help = "Its second difference over the largest within 0.3 s. Events are stored from measure.event_contrast on." }
min_times_usual = { default = 1.2, help = "Its size over the largest step of a usual episode." }
*/
select
    dataset,
    episode_index,
    dimension,
    'medium' as severity,
    row as start_frame,
    end_row as end_frame,
    format('{} spikes by {:.4g} at row {}, {:.0f}% of its range.', dimension, size, row, 100 * share) as message
from signal_events
where is_spike and (is_too_fast or not is_asked)
    and episode_share >= spike.min_share(dataset)
    and abs(size) >= spike.min_feature_share(dataset) * feature_range
    and contrast >= spike.min_contrast(dataset)
    and (times_usual >= spike.min_times_usual(dataset) or contrast >= signal_events.sure_contrast(dataset))
    and (not is_rate or (end_row = row + 1 and leaping_dimensions > 1))
