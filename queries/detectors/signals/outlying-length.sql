/*
summary = "An episode is far shorter or longer than the others of its task."
explanation = """
A very short one was usually aborted, and a very long one left running.
"""
remedy = "Look at the episode."
needs = "nothing"
explained_by = ["empty-take"]

[settings]
min_factor = { default = 4, min = 1, help = "How many times shorter or longer." }
min_spreads = { default = 7, help = "The same, in median deviations of the task's episodes." }
min_episodes = { default = 5, help = "Episodes of a task that it takes to tell." }
*/
with usual as (
    select
        *,
        median(ln(length)) over of_task as usual_log,
        mad(ln(length)) over of_task as spread,
        count(*) over of_task as episodes
    from episodes
    where length > 0 and is_piece is not true
    window of_task as (partition by dataset, tasks)
)

select
    dataset,
    episode_index,
    if(ln(length) < usual_log, 'short', 'long') as variant,
    'medium' as severity,
    format('It lasts {:.1f} s; episodes of its task usually last {:.1f} s.', duration_s, exp(usual_log) / fps) as message
from usual
where episodes >= outlying_length.min_episodes(dataset) and abs(ln(length) - usual_log) > greatest(ln(outlying_length.min_factor(dataset)), outlying_length.min_spreads(dataset) * spread)
