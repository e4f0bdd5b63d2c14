/*
summary = "The metadata lacks a key or a column, or gives one a wrong type."
explanation = """
Hand-made converters leave out what the format requires. rayqc fills in what can only mean one thing, such as
the file of a camera that has a single video, and audits the episode; the official loader mostly does not.
"""
remedy = "Correct the value that is named, or write new metadata with `rayqc export dataset`."
needs = "metadata"
mended_by_export = true
is_essential = true
*/
select
    dataset,
    episode_index,
    camera,
    path,
    code as variant,
    'medium' as severity,
    case
        when code in ('slice', 'data-pointer') then null
        when code = 'length' and version = 'v3.0' then null
        when code = 'key' and version <> 'v3.0' and detail like 'total_frames%' then null
        else 'stops'
    end as loader_effect,
    format('{}: {}.', path, detail) as message
from problems
where code in ('key', 'feature', 'version', 'length', 'slice', 'data-pointer', 'video-pointer')
