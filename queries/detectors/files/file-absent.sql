/*
summary = "A file is absent from this copy of the dataset."
explanation = """
The metadata names a file that is not there, or only a Git LFS pointer is. That is usual in a partial
download and says nothing about the recording, so the episode is UNKNOWN and not excluded.
"""
remedy = "Fetch the file and check again, or leave the camera out with [cameras.NAME] ignored = true."
needs = "nothing"
is_essential = true
*/
select
    dataset,
    episode_index,
    camera,
    path,
    'video' as variant,
    'unmeasured' as kind,
    'medium' as severity,
    'stops' as loader_effect,
    format('{} is absent from this copy.', coalesce(path, 'The video of ' || camera)) as message
from clips
where state = 'absent' and not is_embedded
union all
select dataset, episode_index, null, path, 'data', 'unmeasured', 'medium', 'stops',
    format('{} is absent from this copy.', coalesce(path, 'The data file'))
from episode_rows
where state = 'absent' and (is_listed or data_path is not null)
