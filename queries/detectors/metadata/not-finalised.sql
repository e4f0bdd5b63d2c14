/*
summary = "The recording is still going on, or its recorder stopped before it had finalised."
explanation = """
LeRobot writes a data file's footer and the episode table only when it finalises, and cannot load a dataset without them.
rayqc rebuilds both from the rows and the videos, and judges the episodes as usual. A take that was still being saved is
left out. One whose place in a video is not certain is excluded by `metadata-unreadable`.
"""
remedy = "Let the recorder finish. If it has crashed, `rayqc export dataset` writes a copy that loads."
needs = "metadata"
mended_by_export = true
is_essential = true
*/
select
    dataset,
    min(path) as path,
    'medium' as severity,
    'stops' as loader_effect,
    format('The dataset was not finalised, and will not load: {}.', string_agg(detail, '; ' order by path) filter (code = 'unfinished'))
        || coalesce(' ' || string_agg(detail, ' ' order by detail) filter (code = 'unsaved'), '') as message
from problems
where code in ('unfinished', 'unsaved')
group by dataset
