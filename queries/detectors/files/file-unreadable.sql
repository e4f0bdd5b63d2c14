/*
summary = "A video or data file cannot be opened."
explanation = """
The file is there, but it is empty, damaged, was never finalised, or is not what its name says.
One unreadable data file stops the official loader, even for a list of other episodes.
"""
remedy = "Copy or download the file again. If the original is the same, exclude its episodes."
needs = "nothing"
is_essential = true
*/
select
    dataset,
    episode_index,
    camera,
    path,
    'video' as variant,
    'unreadable' as kind,
    'high' as severity,
    'stops' as loader_effect,
    format('{} cannot be read: {}.', path, error) as message
from clips
where state = 'unreadable'
