"""The episodes to give the official loader, which reads them from the source as it is."""

import logging

from rayqc.judging.session import Session
from rayqc.outputs.terminal.text import counted, ranges

_log = logging.getLogger("rayqc")

_MISREAD = """
    select rule, list(episode_index order by episode_index) as episodes
    from misread_episodes
    semi join (select * from selection where is_kept and decision is null) using (dataset, episode_index)
    group by rule
    order by rule
"""


def loadable_episodes(session: Session) -> list[int]:
    """`session` has the table `selection`."""
    misread = session.rows(_MISREAD)
    for row in misread:
        _log.warning(
            "Left out, since LeRobot would misread them (%s): %s (%s). `rayqc export dataset` mends that.",
            row["rule"],
            counted(len(row["episodes"]), "episode"),
            ranges(row["episodes"]),
        )
    left_out = [episode for row in misread for episode in row["episodes"]]
    session.rows("update selection set is_kept = false where episode_index in (select unnest(?::bigint[]))", [left_out])
    kept = [
        row["episode_index"] for row in session.rows("select episode_index from selection where is_kept order by 1")
    ]
    if obstacle := _loading_obstacle(session, has_episodes=bool(kept)):
        _log.warning(obstacle)
    return kept


def _loading_obstacle(session: Session, *, has_episodes: bool) -> str | None:
    """Why the official loader fails on the source even when it is given only the kept episodes."""
    # The loader opens every data file and counts rows across them, so a list only hides what is read row by row.
    obstacles = session.rows(
        """
        select rule, episode_index, message
        from findings
        left join selection using (dataset, episode_index)
        semi join (select dataset from datasets where not is_loadable) using (dataset)
        where loader_effect is not null and (
            ? or coalesce(is_kept, true)
            or (camera is null and rule not in ('timestamps', 'frame-lookup', 'task-lookup'))
        )
        order by episode_index nulls first, weight desc, rule
        limit 1
    """,
        [not has_episodes],
    )
    return next(
        (
            f"No list of episodes makes this dataset load ({row['rule']}). {row['message']} "
            "`rayqc export dataset` writes a copy that does."
            for row in obstacles
        ),
        None,
    )
