/*
summary = "Part of an episode has not been measured."
explanation = """
The run left it out (--no-video, --episodes, --cameras, a shard that has not run), was stopped, or met a
network or worker failure. Nothing is known against the data, and nothing for it. A clip that was measured only
with other [measure] settings keeps the findings from those, and cannot pass until it is measured again. Nor can one
that a quick audit suspects and has not decoded.
"""
remedy = """
Run `rayqc check` on all of the dataset; it measures only what is missing. To leave a camera out for good, set
[cameras.NAME] ignored = true.
"""
needs = "nothing"
is_essential = true
*/
with gaps as (
    select
        dataset, episode_index, camera, path, 'video' as part, failure,
        path || if(is_outdated, ' was decoded with other [measure] settings', ' has not been decoded') as cause
    from clips
    where state = 'unmeasured' or (state = 'measured' and is_outdated)
    union all
    select dataset, episode_index, camera, path, 'suspect', failure, format('{} is suspect ({}), and has not been decoded', path, reason)
    from clips
    join suspect_clips using (clip_id)
    where state = 'screened'
    union all
    select dataset, episode_index, camera, path, 'video', failure, 'the index of ' || path || ' has not been read'
    from clips
    where state in ('measured', 'screened') and codec is null and not is_embedded and not is_outdated
    union all
    select dataset, episode_index, null, path, 'data', failure, 'the file with its rows has not been read'
    from episode_rows
    where state = 'unmeasured'
    union all
    select dataset, episode_rows.episode_index, null, path, 'signals', records.failure, 'the signals of ' || path
    from episode_rows
    join records using (dataset, path)
    where state = 'measured' and table_name = 'signals' and not is_stored
)

select
    dataset,
    episode_index,
    camera,
    path,
    if(failure is null, part, 'failed') as variant,
    'unmeasured' as kind,
    'medium' as severity,
    format('Not measured: {}.', coalesce(failure, cause)) as message,
    if(failure like '%a bug in rayqc%', 'Report the bug, with the traceback in the lake''s runs/ folder.', null) as remedy
from gaps
