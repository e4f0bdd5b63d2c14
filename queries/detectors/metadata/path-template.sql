/*
summary = "A path template in info.json does not lead to the files."
explanation = """
rayqc then finds each file by its episode or file number. The official loader fills in the template as it
stands, but for v3.0 data, where it reads each folder of data/ whatever the template says. A template never leads
rayqc outside the dataset.
"""
remedy = "Correct data_path or video_path in meta/info.json, or move the files."
needs = "metadata"
mended_by_export = true
is_essential = true
*/
select
    dataset,
    path,
    replace(code, '-template', '') as variant,
    'medium' as severity,
    if(code = 'data-template' and version = 'v3.0', null, 'stops') as loader_effect,
    format('{}: {}.', path, detail) as message
from problems
where code in ('data-template', 'video-template')
union all
select dataset, min(path), 'data folder', 'medium', 'stops',
    format('{} is not where the official loader looks for rows: data/*/*.parquet.', min(path))
from episode_rows
where is_lerobot and not is_seen_by_loader
group by dataset
