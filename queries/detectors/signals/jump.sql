/*
summary = "A value steps from one row to the next, and stays there."
explanation = """
Lost rows, a tracker that found its place again, or a changed zero. The step must be large for the dimension,
fast per second, and far rougher than the rows around it. A dimension that steps like this in most episodes,
as fingers under a two-valued command do, is taken to work that way. Exemptions are as for spike.
"""
remedy = "Look at the plot. Cut the episode there, or exclude it."
needs = "signals"

[settings]
min_share = { default = 0.135, help = "Least size, as a share of the dimension's span in the episode." }
min_feature_share = { default = 0.04, help = "Least size, as a share of the range of the feature's busier dimensions." }
min_contrast = { default = 4.6, help = "Its second difference over the largest within 0.3 s." }
min_times_usual = { default = 1.2, help = "Its size over the largest step of a usual episode." }
min_share_per_s = { default = 1, help = "Least speed of the step, in such spans a second." }
min_finger_share = { default = 0.5, help = "Least step of a finger, as a share of the fingers' usual range." }
*/
select
    events.dataset,
    events.episode_index,
    events.dimension,
    'medium' as severity,
    row as start_frame,
    end_row as end_frame,
    format('{} jumps by {:.4g} at row {}, {:.0f}% of its range.', events.dimension, size, row, 100 * share) as message
from signal_events as events
anti join (from rule_spike union all by name from rule_state_stuck where severity <> 'info') as cause
    on events.dataset = cause.dataset and events.episode_index = cause.episode_index and events.dimension = cause.dimension
    and abs(row - cause.end_frame) <= 2
anti join rule_joined_episodes as joint
    on events.dataset = joint.dataset and events.episode_index = joint.episode_index and abs(row - joint.start_frame) <= 1
where not is_spike
    -- Fingers refresh in steps, and are flung open and shut.
    and (role <> 'hand' or abs(size) >= jump.min_finger_share(events.dataset) * feature_range)
    and episode_share >= jump.min_share(events.dataset)
    and abs(size) >= jump.min_feature_share(events.dataset) * feature_range
    and episode_share * fps >= jump.min_share_per_s(events.dataset)
    and contrast >= jump.min_contrast(events.dataset)
    and (times_usual >= jump.min_times_usual(events.dataset) or times_usual is null
        or (contrast >= 2 * jump.min_contrast(events.dataset) and role <> 'hand' and side = 'state'))
