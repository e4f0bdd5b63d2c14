/*
summary = "A metadata file is absent or will not parse."
explanation = """
A copy can be cut short, and hand edits leave broken JSON. Everything that can be found without the file is still
audited. A v3.0 episode that only a lost file described is excluded, unless its place in the videos is certain.

A byte-order mark, an empty line in a JSONL file and a hidden ._ file do not trouble rayqc, but stop the
official loader.
"""
remedy = """
Restore the file, save it as plain UTF-8, or delete the hidden file. `rayqc export dataset` writes new
metadata.
"""
needs = "metadata"
mended_by_export = true
is_essential = true
*/
with files as (
    select dataset, version, code, path, detail
    from problems
    where code in ('absent', 'unparsable', 'encoding', 'blank-line') or (code = 'hidden-file' and version = 'v3.0')
    union all
    select dataset, version, 'unparsable', path, error
    from records
    join declared_datasets using (dataset)
    where error is not null and (table_name = 'scores' or (table_name = 'statistics' and version <> 'v3.0'))
)

select
    dataset,
    null::bigint as episode_index,
    path,
    code as variant,
    if(code in ('absent', 'unparsable'), 'unreadable', 'defect') as kind,
    case
        when path in ('meta/modality.json', 'meta/tasks_annotated.parquet') or path like 'scores/%' then null
        when (version, path) in (('v2.1', 'meta/stats.json'), ('v2.0', 'meta/episodes_stats.jsonl')) then null
        else 'stops'
    end as loader_effect,
    if(kind = 'unreadable' and loader_effect is not null, 'high', 'medium') as severity,
    format('{} {}: {}.', path, case code when 'absent' then 'is absent' when 'unparsable' then 'cannot be read' else 'stops the loader' end, detail) as message
from files
union all
select dataset, episode_index, null, 'episode not listed', if(is_v3, 'unreadable', 'defect'), null, if(is_v3, 'high', 'medium'),
    'No readable row of the episode table describes this episode' || coalesce(', and ' || detail, '') || '.'
from episodes
left join (select dataset, episode_index, min(detail) as detail from problems where code = 'unplaced' group by all) using (dataset, episode_index)
join declared_datasets using (dataset)
where not is_listed
