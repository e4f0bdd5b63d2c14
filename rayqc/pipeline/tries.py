"""Counts each batch's tries. It is an actor of its own, and imports little so as to start fast."""

from collections import Counter

_TRIES_ALONE = 3


class Tries:
    """Ray reruns the batch of a dead actor without end. This count, kept beside the driver, ends that."""

    def __init__(self) -> None:
        self._batches: set[int] = set()
        self._unfinished: Counter[int] = Counter()
        self._set_aside: set[tuple[str, str]] = set()

    def is_first(self, batch_key: int) -> bool:
        is_new = batch_key not in self._batches
        self._batches.add(batch_key)
        return is_new

    def may_start(self, key: int, file: tuple[str, str]) -> bool:
        self._unfinished[key] += 1
        if self._unfinished[key] > _TRIES_ALONE:
            self._set_aside.add(file)
        return file not in self._set_aside

    def finish(self, key: int) -> None:
        del self._unfinished[key]
