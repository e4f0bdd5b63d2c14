/*
summary = "An episode's rows are not in the file that its metadata names."
explanation = """
rayqc finds rows by their episode_index, and so does the official loader. LeRobot's editing tools follow the
pointer, and would lose the episode.
"""
remedy = "Write new metadata with `rayqc export dataset`."
needs = "rows"
mended_by_export = true
is_essential = true
*/
select
    dataset,
    episode_index,
    path,
    'medium' as severity,
    if(is_v3, null, 'stops') as loader_effect,
    format('The rows are in {}; the metadata points to {}.', path, data_path) as message
from episode_rows
where state = 'measured' and path <> data_path
