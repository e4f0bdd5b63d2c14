/*
summary = "The episodes that look and move most like this one nearly all carry another task."
explanation = """
The task text was not changed between takes, or was attached to the wrong one. It takes tasks that can be told apart by
scene or motion, so it does not see the red block given for the blue one: `instruction-mismatch` does. The `look_alikes`
view has the evidence.
"""
remedy = "Look at the frames, and correct the task text."
needs = "metadata"
in_reference = false

[settings]
min_votes = { default = 2, max = 5, help = "How many of its five look-alikes must carry one other task. At most one may carry its own." }
min_separation = { default = 1.3, min = 1, help = "How much farther that task must usually be from this task's episodes than their own." }
min_episodes = { default = 2, help = "Other episodes of its own task that it takes to tell." }
*/
select
    dataset,
    episode_index,
    'medium' as severity,
    format('Its task is "{}", but {} of the 5 episodes most like it have "{}".', left(task, 200), other.votes, left(other.other_task, 200)) as message
from look_alikes as own
join look_alikes as other using (dataset, episode_index, task)
where own.other_task = task and own.votes <= 1 and own.episodes >= wrong_task.min_episodes(dataset)
    and other.votes >= wrong_task.min_votes(dataset) and own.distance >= other.distance
    and other.separation >= wrong_task.min_separation(dataset)
