/*
summary = "The official loader finds a wrong prompt, or none."
explanation = """
The v3.0 loader reads meta/tasks.parquet with pandas, and takes the index of row number `task_index` for the
prompt. Without pandas metadata the prompts silently become row numbers, and with rows out of order they are
swapped.
"""
remedy = "Write a new task table with `rayqc export dataset`."
needs = "rows"
mended_by_export = true
is_essential = true
*/
select
    dataset,
    null::bigint as episode_index,
    path,
    'no pandas index' as variant,
    'medium' as severity,
    'misleads' as loader_effect,
    format('{}: {}, so training receives row numbers as prompts.', path, detail) as message
from problems
where code = 'task-index'
union all
select dataset, episode_index, null, if(received is null, 'unresolved', 'swapped'), 'medium', if(received is null, 'stops', 'misleads'),
    case
        when received is null then format('task_index {} is not in the task table.', task_index)
        else format('task_index {} is "{}", but training receives "{}", the text at that position.', task_index, coalesce(intended, 'missing'), received)
    end
from prompts
semi join tasks using (dataset)
where task_index is not null and (received is null or received is distinct from intended)
union all
select dataset, null, null, 'no tasks', 'medium', 'stops', 'The task table is empty.'
from declared_datasets
anti join tasks using (dataset)
anti join (select dataset from problems where path like 'meta/tasks.%') using (dataset)
where is_lerobot
