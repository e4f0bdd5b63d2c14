/*
summary = "Part of an episode has not been measured."
explanation = """
The run left it out (--no-video, --episodes, a shard that has not run), was stopped, or met a network
or worker failure. Nothing is known against the data, and nothing for it.
"""
remedy = "Run `rayqc check` again; it measures only what is missing."
needs = "nothing"
is_essential = true
*/
select
    dataset,
    episode_index,
    camera,
    path,
    if(failure is null, 'video', 'failed') as variant,
    'unmeasured' as kind,
    'medium' as severity,
    format('Not measured: {}.', coalesce(failure, path || ' has not been decoded')) as message
from clips
where state = 'unmeasured'
union all
select dataset, episode_index, null, path, if(failure is null, 'data', 'failed'), 'unmeasured', 'medium',
    format('Not measured: {}.', coalesce(failure, 'the file with its rows has not been read'))
from episode_rows
where state = 'unmeasured'
union all
select dataset, episode_rows.episode_index, null, path, if(records.failure is null, 'signals', 'failed'), 'unmeasured', 'medium',
    format('Not measured: {}.', coalesce(records.failure, 'the signals of ' || path))
from episode_rows
join records using (dataset, path)
where state = 'measured' and table_name = 'signals' and not is_stored
