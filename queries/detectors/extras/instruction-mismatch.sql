/*
summary = "A vision-language model does not see the task in the frames."
explanation = """
Needs [instruction]. A local image-text model holds each episode's frames against the dataset's task texts, and flags one
that another text fits far better. The `task_scores` view has the evidence.

With an endpoint, frames are sent to it, and its answer overrules the local model's. A long episode is split at gripper events and
pauses. For each part, the first model names the objects, the action and the order, and then decides. Unless it says
yes, the other models vote too. An answer that is unsure or unreadable counts for nothing.

It is only as good as the model: try yours on episodes whose labels you have exchanged.
"""
remedy = "Look at the frames, and correct the task text."
needs = "answers"

[settings]
min_share = { default = 0.5, max = 1, help = "Share of an episode's decided parts that must be refused." }
min_margin = { default = 6, help = "How much better another task must fit, in the local model's logits." }
*/
select
    dataset,
    episode_index,
    any_value(instruction_camera) as camera,
    'medium' as severity,
    min(start_frame) filter (not is_match) as start_frame,
    max(end_frame) filter (not is_match) as end_frame,
    format(
        'The task was not seen in {} of {} parts, by {} of {} votes. {}',
        count(*) filter (not is_match), count(is_match), sum(noes)::int, sum(ayes + noes)::int, arg_min(objection, start_frame) filter (not is_match)
    ) as message
from instruction_votes
join extras using (dataset)
group by dataset, episode_index
having bool_or(not is_match) and avg((not is_match)::int) >= instruction_mismatch.min_share(dataset)
union all
select dataset, episode_index, instruction_camera, 'medium', null, null,
    format('Its task is "{}", but "{}" fits its frames far better, by {:.1f} logits.', left(task, 200), left(best_task, 200), margin)
from task_scores
join extras using (dataset)
anti join (from instruction_votes where is_match is not null) using (dataset, episode_index)
where margin >= instruction_mismatch.min_margin(dataset)
