/*
summary = "Two cameras hold the same footage."
explanation = """
Both keys were given one device. The pictures then change most at the same place in the same frames, which not even a
stereo pair's do. Where that is so in every episode, it is one finding for the dataset.
"""
remedy = "Give each camera its own device. To train on one of them, set `[cameras.NAME] ignored = true` for the other."
needs = "scenes"

[settings]
min_share = { default = 0.4, max = 1, help = "Share of their fingerprints that the two must have in common." }
min_marks = { default = 8, help = "Fewest fingerprints of a clip, which needs motion to have any." }
*/
with marked as (from footage_marks join clips using (clip_id) where not is_depth and len(marks) >= same_view.min_marks(dataset, camera)),

compared as (
    select
        dataset, episode_index, own.camera, other.camera as other_camera, own.length,
        len(list_intersect(own.marks, other.marks)) >= same_view.min_share(dataset, own.camera) * least(len(own.marks), len(other.marks)) as is_same,
        bool_and(is_same) over (partition by dataset, own.camera, other.camera) as is_everywhere
    from marked as own
    join marked as other using (dataset, episode_index)
    where other.camera < own.camera
)

select distinct
    dataset,
    if(is_everywhere, null, episode_index) as episode_index,
    camera,
    if(is_everywhere, 'medium', 'high') as severity,
    format('{} holds the same footage as {}{}.', camera, other_camera, if(is_everywhere, ', in every episode', '')) as message
from compared
where is_same
