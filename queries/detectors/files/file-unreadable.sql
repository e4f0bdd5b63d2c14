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
    -- Pictures in a data file that cannot be read at all are reported with it, below.
    and (dataset, path) not in (select (dataset, path) from data_files where error is not null)
union all
select data_files.dataset, episode_rows.episode_index, null, data_files.path, 'data', 'unreadable', 'high',
    if(data_files.is_seen_by_loader, 'stops', null),
    format('{} cannot be read: {}.', data_files.path, error)
        || if(data_files.is_seen_by_loader, ' It stops the official loader, and an episode list cannot help.', '')
from data_files
left join episode_rows
    on data_files.dataset = episode_rows.dataset and data_files.path = episode_rows.path and state = 'unreadable'
where error is not null
