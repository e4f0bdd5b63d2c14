/*
summary = "Values are NaN, infinite or null."
explanation = """
One NaN in a state or an action makes the loss NaN. In another column, such as a reward, it harms only those
who train on that column, and asks for review.
"""
remedy = "Exclude the episode, or repair the values."
needs = "rows"
is_essential = true
*/
select
    summaries.dataset,
    episode_index,
    path,
    dimension_name(name, features.names, max_width, coalesce(first_bad_dimension, 0)) as dimension,
    if(regexp_matches(name, 'state|action|qpos|joint', 'i'), 'high', 'medium') as severity,
    coalesce(first_bad_row, 0) as start_frame,
    coalesce(last_bad_row + 1, rows) as end_frame,
    if(max_width < 0, rows, bad_rows) as bad_frames,
    if(min_width < 0, 'misleads', null) as loader_effect,
    -- A reward or label may be missing by design. A policy reads the observations.
    if(severity = 'medium' and name not like 'observation.%', 'none', null) as treatment,
    format('{} is not a finite number in {} of {} rows, first in row {}.', dimension, bad_frames, rows, start_frame) as message
from feature_summaries as summaries
left join features on summaries.dataset = features.dataset and summaries.name = features.key
where bad_rows > 0 or min_width < 0
