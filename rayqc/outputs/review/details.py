"""An episode's findings, decisions and camera pairing."""

from collections import defaultdict
from collections.abc import Sequence

from rayqc.judging.relations import one_of
from rayqc.judging.session import Session
from rayqc.outputs.review.listing import Row

# Every episode's worst finding comes before any episode's second.
_FINDINGS = """
    with found as (from findings where dataset = ? and {episodes})
    select
        episode_index, camera, dimension, rule, variant, kind, severity, left(message, 900) as message, waiver_reason,
        start_frame, end_frame, decision,
        row_number() over (
            partition by episode_index order by weight desc, start_frame, camera, rule, dimension, message
        ) as rank
    from with_decisions(found)
    order by severity = 'info' or is_waived, rank, weight desc, episode_index
    limit ?
"""

_PAIRING = """
    select
        episode_index, any_value(verdict) as verdict,
        list((camera, arm, round(speed_correlation::double, 2)) order by camera, arm) as correlations
    from camera_arm_motion
    left join pairing using (dataset, episode_index)
    where dataset = ? and {episodes}
    group by episode_index
"""


def findings_of(session: Session, dataset: str, episodes: Sequence[int] | None, most: int) -> list[Row]:
    """The worst first. None stands for every episode."""
    chosen = "episode_index is not null" if episodes is None else one_of(episodes)
    found = session.rows(_FINDINGS.format(episodes=chosen), [dataset, most])
    return [{key: value for key, value in row.items() if value is not None} for row in found]


def details_of(session: Session, dataset: str, episodes: Sequence[int]) -> dict[int, Row]:
    details: dict[int, Row] = defaultdict(lambda: {"decisions": []})
    for row in session.rows(f"from decisions where dataset = ? and {one_of(episodes)} order by cut_start", [dataset]):
        details[row["episode_index"]]["decisions"].append(row)
    for row in session.rows(_PAIRING.format(episodes=one_of(episodes)), [dataset]):
        details[row.pop("episode_index")]["pairing"] = row
    return details
