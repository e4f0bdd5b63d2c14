-- One row per episode and task index in its rows. Key: dataset, episode_index, task_index.
-- `intended` is the text with that index. `received` is what the loader finds: in v3.0, by row position.
-- An episode whose rows have no task index has one row for each text that its metadata lists.
create table prompts as
with used as (
    select dataset, episode_index, is_v3, unnest(task_indexes) as task_index
    from episode_rows
),

by_index as (
    select dataset, task_index, arg_max(coalesce(text, ''), position) as text
    from tasks
    group by dataset, task_index
)

select
    used.dataset,
    used.episode_index,
    used.task_index,
    by_index.text as intended,
    if(is_v3, if(tasks.position is null, null, coalesce(tasks.text, '')), by_index.text) as received
from used
left join by_index using (dataset, task_index)
left join tasks on used.dataset = tasks.dataset and used.task_index = tasks.position
union all
select dataset, episode_index, null, unnest(tasks), null
from episodes
anti join used using (dataset, episode_index)
