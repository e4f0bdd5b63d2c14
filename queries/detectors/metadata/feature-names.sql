/*
summary = "The names of a feature do not fit its shape."
explanation = """
With too few, too many or repeated names, no dimension can be trusted to be the joint that its name says, so
rayqc maps no arm by them. One name for a whole vector is fine.

LeRobot's training code reads a camera's names to learn where its channels are. It fails on null names, and
takes height for channels unless the third name is `channel` or `channels`.
"""
remedy = "Correct the feature's names in meta/info.json."
needs = "metadata"
*/
with vectors as (
    select dataset, key, names, list_product(shape)::bigint as width
    from features
    where dtype not in ('video', 'image', 'string', 'language') and len(names) > 1 and len(shape) = 1 and shape[1] < 1e9
)

select
    dataset,
    null as camera,
    key as dimension,
    if(len(names) <> width, 'count', 'repeated') as variant,
    if(variant = 'count', 'medium', 'info') as severity,
    if(
        len(names) <> width,
        format('{} has shape [{}] and {} names.', key, width, len(names)),
        format('{} has {} names, and only {} differ.', key, len(names), list_unique(names))
    ) as message
from vectors
where len(names) <> width or list_unique(names) < len(names)
union all
select dataset, key, null, 'camera axes', 'info',
    format('{} has shape {} and names {}; training expects the third name to be channels.', key, shape::varchar, coalesce(names::varchar, 'null'))
from features
where dtype in ('video', 'image') and len(shape) = 3
    and (names is null or (shape[3] <= 4 and coalesce(names[3], '') not in ('channel', 'channels')))
