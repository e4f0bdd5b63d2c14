/*
summary = "The actions never change while the arm moves."
explanation = """
A converter or recorder that had no commands wrote zeros, or repeated one row. A policy learns nothing from them. Where
that is so in every episode, it is one finding for the dataset.
"""
remedy = "Rebuild the actions from the next states, or exclude the episode."
needs = "arms"
covers_episode = true

[settings]
min_moving_s = { default = 1, help = "How long the arm must move." }
*/
with moving as (
    select dataset, episode_index, max(levels) = 1 as is_filler, bool_and(is_filler) over (partition by dataset) as is_everywhere
    from dimension_shapes
    join contract using (dataset, id)
    semi join (from episode_activity where last_moving_row - first_moving_row >= filler_action.min_moving_s(dataset) * fps) using (dataset, episode_index)
    where side = 'action'
    group by dataset, episode_index
)

select distinct
    dataset,
    if(is_everywhere, null, episode_index) as episode_index,
    if(is_everywhere, 'medium', 'high') as severity,
    format('The actions never change while the arm moves{}.', if(is_everywhere, ', in any episode', '')) as message
from moving
where is_filler
