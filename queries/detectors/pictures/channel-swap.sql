/*
summary = "Red and blue are exchanged, compared with the camera's other episodes."
explanation = """
One recording script saved RGB and another BGR. The episode's reds and blues are far from the camera's usual,
and match it once exchanged. It takes three episodes and a scene with some colour to tell; which side is the
true one, only a look at the frames can say.
"""
remedy = "Look at the frames. If the flagged episodes are the wrong ones, use `rayqc export dataset --repair channel-swap`."
needs = "several scenes"
repair = "exchange_channels"
in_reference = false

[settings]
min_distance = { default = 4, help = "Least distance from the usual warmth and coolness, in levels." }
max_exchanged_share = { default = 0.5, max = 1, help = "The distance once exchanged, as a share of that." }
*/
with usual as (
    select
        *,
        median(warmth) over of_camera as usual_warmth,
        median(coolness) over of_camera as usual_coolness,
        count(*) over of_camera as clips
    from clip_pictures
    where peak_gray > 60
    window of_camera as (partition by dataset, camera)
),

distances as (
    select
        *,
        abs(warmth - usual_warmth) + abs(coolness - usual_coolness) as as_recorded,
        abs(warmth - usual_coolness) + abs(coolness - usual_warmth) as as_exchanged,
        median(as_recorded) over (partition by dataset, camera) as usual_distance
    from usual
)

select
    dataset,
    episode_index,
    camera,
    path,
    'medium' as severity,
    0 as start_frame,
    frames as end_frame,
    '{}' as repair,
    format(
        'Red exceeds blue by {:.0f} and blue red by {:.0f}; in this camera''s other episodes it is {:.0f} and {:.0f}.',
        warmth, coolness, usual_warmth, usual_coolness
    ) as message
from distances
where clips >= 3
    and as_recorded >= greatest(channel_swap.min_distance(dataset, camera), 3 * usual_distance)
    and as_exchanged <= channel_swap.max_exchanged_share(dataset, camera) * as_recorded
