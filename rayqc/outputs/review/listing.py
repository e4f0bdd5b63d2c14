"""What the page knows of every dataset and episode at once. It filters, sorts and sums these itself."""

from typing import Any

import rayqc
from rayqc.judging.session import Session
from rayqc.outputs.summary import SKIPPED

Row = dict[str, Any]

_EPISODES = """
    select
        episode_index as index, status, recommendation as advice, decision, has_stale_decision as is_stale,
        coalesce(length, 0) as length, round(outcomes.duration_s, 2) as duration_s, round(kept_s, 2) as kept_s,
        left(note, 300) as note, left(coalesce(corrected_task, array_to_string(tasks, ' / ')), 300) as task
    from outcomes
    join episodes using (dataset, episode_index)
    where dataset = ?
    order by episode_index
"""

# A cause of failing to load counts even where it is waived, or another finding explains it.
_CAUSES = """
    with found as (
        select
            episode_index, rule, variant, camera, dimension, severity, weight, message, remedy, correction, case
                when treatment is null or (implied_status = 'WARN' and treatment in ('none', 'mend')) then 0
                when implied_status = 'WARN' and treatment = 'cut' then (end_frame - start_frame) / fps
                else duration_s
            end as lost_s,
            duration_s
        from reviewed_findings
        left join (select dataset, episode_index, fps, duration_s from episodes) using (dataset, episode_index)
        where dataset = $1 and not is_waived
    ),
    unlisted as (
        select episode_index, rule, 'medium' as severity, 0 as weight, message, remedy, 0 as lost_s
        from loader_failures
        join rules using (dataset, rule)
        where dataset = $1 and rule not in (select rule from found)
    ),
    by_place as (
        select
            rule, variant, episode_index, camera, max(weight) as weight, arg_max(severity, weight) as severity,
            first(message order by weight desc, message) as message, min(remedy) as remedy,
            list(correction) as corrections, least(sum(lost_s), max(duration_s)) as lost_s
        from (from found union all by name from unlisted)
        group by rule, variant, episode_index, camera, dimension
    ),
    by_episode as (
        select
            rule, variant, episode_index, max(weight) as weight, arg_max(severity, weight) as severity,
            first(message order by weight desc, message) as message, min(remedy) as remedy,
            flatten(list(corrections)) as corrections, round(coalesce(max(lost_s), 0), 2) as lost_s,
            list_sort(list_distinct(list(camera))) as cameras
        from by_place
        group by rule, variant, episode_index
    )
    select
        rule, variant, max(weight) as weight, arg_max(severity, weight) as severity, min(remedy) as remedy,
        left(first(message order by weight desc, episode_index), 900) as example,
        list_sort(list_distinct(flatten(list(corrections)))) as corrections,
        list(episode_index) as episodes, list(lost_s) as lost_s, list(weight) as weights, list(cameras) as cameras
    from by_episode
    group by rule, variant
    order by max(by_episode.weight) desc, rule, variant
"""

_LOAD_FAILURES = """
    select rule, remedy, left(first(message order by row, message), 900) as message
    from loader_failures
    join rules using (dataset, rule)
    where dataset = ?
    group by rule, remedy
    order by rule
"""

_BATCHES = """
    select description, list(distinct episode_index) as episodes
    from batches
    where dataset = ? and batch > 0
    group by description
    order by len(episodes) desc, description
"""

# A fixed camera comes first, since it shows most of the scene.
_CAMERAS = """
    select camera
    from (select distinct dataset, camera, is_depth from clips where dataset = ?)
    left join camera_mounts using (dataset, camera)
    order by is_depth, mount is distinct from 'fixed', camera
"""


def listing(session: Session) -> Row:
    skipped = session.rows(SKIPPED)
    datasets = session.rows("select dataset as name, source, fps, is_loadable, loader_note from datasets order by 1")
    for dataset in datasets:
        name = dataset["name"]
        episodes = session.table(_EPISODES, [name])
        tasks = episodes["task"].combine_chunks().dictionary_encode()
        dataset |= {
            "episodes": episodes.drop_columns("task").append_column("task", tasks.indices).to_pydict(),
            "tasks": tasks.dictionary.to_pylist(),
            "cameras": [row["camera"] for row in session.rows(_CAMERAS, [name])],
            "causes": session.rows(_CAUSES, [name]),
            "load_failures": session.rows(_LOAD_FAILURES, [name]) if dataset["is_loadable"] is False else [],
            "batches": session.rows(_BATCHES, [name]),
            "not_checked": [row for row in skipped if row["dataset"] == name],
        }
    return {"rayqc": rayqc.__version__, "datasets": datasets, "notes": [session.warning] if session.warning else []}
