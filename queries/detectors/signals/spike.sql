/*
summary = "A value leaps for a row or two, and comes back."
explanation = """
A dropped packet or a misread encoder. The residual is taken from a trend of median filters (3, 5) and a
Savitzky-Golay filter (11, order 3), and must be large for the dimension. The second difference must be far
above that of the rows around, so a sensor that refreshes in steps, or a shaky hand, is no spike. Grippers,
switches, tokens, speeds and masked rows are exempt, and angles are unwrapped first.
"""
remedy = "Look at the plot. Replace the value with the mean of its neighbours, or exclude the episode."
needs = "signals"

[settings]
min_share = { default = 0.135, help = "Least size, as a share of the dimension's span in the episode." }
min_feature_share = { default = 0.04, help = "Least size, as a share of the range of the feature's busier dimensions." }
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
where is_spike
    and episode_share >= spike.min_share(dataset)
    and abs(size) >= spike.min_feature_share(dataset) * feature_range
    and contrast >= spike.min_contrast(dataset)
    and (times_usual >= spike.min_times_usual(dataset) or contrast >= 2 * spike.min_contrast(dataset) or times_usual is null)
