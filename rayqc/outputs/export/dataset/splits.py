"""Keeps the sources' splits, and sets episodes aside for validation."""

import logging
import re
from collections.abc import Sequence
from hashlib import blake2b
from itertools import accumulate, groupby
from typing import Any

from rayqc.datasets.values import mapping
from rayqc.errors import RayqcError
from rayqc.outputs.export.dataset.takes import Take

TRAIN, VALIDATION = "train", "validation"

_log = logging.getLogger("rayqc")


def take_over_splits(name: str, declared: Any, takes: Sequence[Take]) -> None:
    """An episode in no split is for training, since recorders often leave that range stale."""
    members: dict[str, range | set[int]] = {}
    for split, value in mapping(declared).items():
        if isinstance(value, str) and (bounds := re.fullmatch(r"\s*(\d{0,18})\s*:\s*(\d{0,18})\s*", value)):
            members[split] = range(int(bounds[1] or 0), int(bounds[2] or 1 << 60))
        elif isinstance(value, list) and all(type(number) is int for number in value):
            members[split] = set(value)
        else:
            _log.warning("The split %s of %s is no range of episodes, and is not carried over: %r.", split, name, value)
    narrowest_first = sorted(members, key=lambda split: (len(members[split]), split == TRAIN))
    shared = 0
    for take in takes:
        holders = [split for split in narrowest_first if take.episode_index in members[split]]
        take.split = holders[0] if holders else TRAIN
        shared += len(holders) > 1
    if shared:
        _log.warning("Splits of %s overlap in %d episodes. Each goes to the smallest of its splits.", name, shared)


def set_aside(groups: Sequence[Sequence[Take]], share: float) -> None:
    """Moves a share of the training episodes to validation, evenly over datasets and tasks. Copies go together."""
    candidates = sorted(
        (group for group in groups if all(take.split == TRAIN for take in group)),
        key=lambda group: (group[0].dataset, group[0].tasks, blake2b(repr(group[0].key).encode()).digest()),
    )
    if len(candidates) < 2:
        raise RayqcError(f"--validation needs two different training episodes, and there are {len(candidates)}.")
    count = min(max(1, round(share * len(candidates))), len(candidates) - 1)
    for place in range(count):
        for take in candidates[(2 * place + 1) * len(candidates) // (2 * count)]:
            take.split = VALIDATION


def in_split_order(takes: Sequence[Take], *, is_validation_last: bool) -> list[Take]:
    """A split is one range of episode numbers."""
    splits = list(dict.fromkeys(take.split for take in takes))
    return sorted(takes, key=lambda take: (is_validation_last and take.split == VALIDATION, splits.index(take.split)))


def split_ranges(takes: Sequence[Take]) -> dict[str, str]:
    counts = {split: sum(len(take.spans) for take in own) for split, own in groupby(takes, lambda take: take.split)}
    return {
        split: f"{end - count}:{end}"
        for (split, count), end in zip(counts.items(), accumulate(counts.values()), strict=True)
    }
