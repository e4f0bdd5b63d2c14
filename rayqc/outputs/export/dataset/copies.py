"""Episodes that are copies or near copies of each other, within a dataset or across datasets."""

from collections import defaultdict
from collections.abc import Mapping

from rayqc.judging.session import Session
from rayqc.outputs.export.dataset.takes import Key, Take

_LINKS = """
    select dataset, episode_index, other_dataset, other_episode, is_waived
    from detections
    where episode_index is not null and other_episode is not null
"""


def copy_groups(session: Session, takes: Mapping[Key, Take], *, with_waived: bool) -> list[list[Take]]:
    """The exported episodes, with copies in one group. A link may lead through an episode that is not exported."""
    parents: dict[Key, Key] = {}

    def root(key: Key) -> Key:
        while key in parents:
            parents[key] = parents.get(parents[key], parents[key])
            key = parents[key]
        return key

    for row in session.rows(_LINKS):
        own = root((row["dataset"], row["episode_index"]))
        other = root((row["other_dataset"] or row["dataset"], row["other_episode"]))
        if own != other and (with_waived or not row["is_waived"]):
            parents[own] = other
    groups = defaultdict(list)
    for take in takes.values():
        if take.spans:
            groups[root(take.key)].append(take)
    return list(groups.values())


def leave_out_copies(session: Session, takes: Mapping[Key, Take]) -> None:
    """Of copies in several datasets, those stay that lose the least to cuts. Within one, the verdicts have chosen."""
    for group in copy_groups(session, takes, with_waived=False):
        best = max(group, key=lambda take: (take.decision == "keep", sum(end - start for start, end in take.spans)))
        for take in group:
            if take.dataset != best.dataset and take.decision != "keep":
                take.spans, take.left_out_for = [], "duplicate-episode"
