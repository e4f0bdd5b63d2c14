-- One row per episode that the local image-text model has seen, in a dataset with several tasks. Key: dataset, episode_index.
-- `margin` is how much better the best other task fits its frames than its own does, in the model's logits.
--
-- Some texts fit any picture well, so each is scored against its fit to the dataset's usual picture. Every task has the
-- same say in that, or the commonest would fit nothing.
/*
[settings]
max_tasks = { default = 256, min = 2, help = "Texts that each episode is held against." }
*/
create table task_scores as
with usual as (
    select dataset, list(value::float order by cell) as usual_picture
    from (
        select dataset, cell, avg(value) as value
        from (
            select dataset, task, cell, avg(value) as value
            from (select dataset, task, unnest(picture) as value, generate_subscripts(picture, 1) as cell from embeddings)
            group by dataset, task, cell
        )
        group by dataset, cell
    )
    group by dataset
),

scored as materialized (
    select *, list_inner_product(usual_picture, text) as usual_score from embeddings join usual using (dataset)
),

texts as (
    select dataset, task as other_task, arg_min(text, episode_index) as other_text, arg_min(usual_score, episode_index) as other_usual_score
    from scored
    group by dataset, task
    qualify row_number() over (partition by dataset order by hash(task)) <= task_scores.max_tasks(dataset)
)

select dataset, episode_index, task, arg_max(other_task, lead) as best_task, max(lead) as margin
from (
    select *, list_inner_product(picture, other_text) - other_usual_score - list_inner_product(picture, text) + usual_score as lead
    from scored
    join texts using (dataset)
    where other_task <> task
)
group by dataset, episode_index, task
