/*
summary = "Red and blue are exchanged, compared with the camera's other episodes."
explanation = """
One recording script saved RGB and another BGR, which turns an episode's tint into its opposite. The tint is how far red
exceeds blue: overall, in the lighter parts, and in the greener parts. The camera's episodes must agree on it, so another
scene is no swap. It takes three episodes to tell; which side is the true one, only a look at the frames can say.
"""
remedy = "Look at the frames. If the flagged episodes are the wrong ones, use `rayqc export dataset --repair channel-swap`."
needs = "several scenes"
repair = "exchange_channels"
in_reference = false

[settings]
min_distance = { default = 4, help = "Least distance from the usual tint, in levels." }
min_times_usual = { default = 5.5, help = "The same, over the usual episode's distance, as recorded or exchanged." }
max_exchanged_share = { default = 0.35, max = 1, help = "The distance once exchanged, as a share of that." }
*/
select
    dataset,
    episode_index,
    camera,
    path,
    'medium' as severity,
    0 as start_frame,
    frames as end_frame,
    '{}' as repair,
    as_recorded,
    as_exchanged,
    format('Its tint is {:.0f} levels from the camera''s usual, and {:.0f} with red and blue exchanged.', as_recorded, as_exchanged) as message
from clip_tints
qualify as_recorded >= channel_swap.min_distance(dataset, camera)
    and as_recorded >= channel_swap.min_times_usual(dataset, camera) * median(least(as_recorded, as_exchanged)) over (partition by dataset, camera)
    and as_exchanged <= channel_swap.max_exchanged_share(dataset, camera) * as_recorded
