/*
summary = "An episode's listed task is not the prompt that training receives."
explanation = """
Training takes the prompt from each row's task_index. Editing the text in the episode table alone changes
nothing.
"""
remedy = "Decide which text is right, and put it in the task table too."
needs = "rows"
*/
with received as (
    select dataset, episode_index, list(intended order by task_index) as texts
    from prompts
    where task_index is not null and intended is not null
    group by dataset, episode_index
),

unknown as (
    select dataset, episode_index
    from (select dataset, episode_index, unnest(tasks) as text from episodes)
    anti join tasks using (dataset, text)
)

select
    dataset,
    episode_index,
    'medium' as severity,
    format('The episode lists "{}"; training receives "{}".', array_to_string(tasks, '", "'), array_to_string(texts, '", "')) as message
from episodes
join received using (dataset, episode_index)
where len(tasks) > 0 and (not list_has_any(tasks, texts) or (dataset, episode_index) in (select (dataset, episode_index) from unknown))
