"""What runs inside Ray: the actor around a worker, and the count of its tries."""

import faulthandler
import os
import pickle
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import ray

from rayqc.errors import StorageError
from rayqc.pipeline.nodes import Expectations, complaint
from rayqc.pipeline.plan import Batch, split_by_file
from rayqc.pipeline.worker import WORKER_LOST, Outcome, Worker
from rayqc.storage.location import Location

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


class WorkerActor:
    def __init__(
        self, lake_url: str, expected: Expectations, tries: Any, stall_s: float, environment: dict[str, str]
    ) -> None:
        os.environ.update(environment)
        self._complaint = None
        # A passing network failure is no reason to refuse a node; its records will be tried again.
        with suppress(StorageError):
            self._complaint = complaint(expected)
        self._tries = tries
        self._stall_s = stall_s
        self._armed_at = 0.0
        self._worker = Worker(Location(lake_url), self._show_life)

    def _show_life(self, frames: int) -> None:
        # A C thread ends the process unless this is called again, even with the GIL held. Ray then replaces it.
        if time.monotonic() - self._armed_at > self._stall_s / 10:
            self._armed_at = time.monotonic()
            faulthandler.dump_traceback_later(self._stall_s, exit=True, file=sys.__stderr__ or 2)

    def __call__(self, block: Any) -> dict[str, list[Any]]:
        if self._complaint:
            return {"outcome": [b""], "complaint": [self._complaint]}
        self._armed_at = 0.0
        try:
            outcomes = [outcome for item in block["batch"].to_pylist() for outcome in self._run(pickle.loads(item))]
        finally:
            faulthandler.cancel_dump_traceback_later()
        return {"outcome": [pickle.dumps(outcomes)], "complaint": [""]}

    def _run(self, batch: Batch) -> Iterator[Outcome]:
        if ray.get(self._tries.is_first.remote(batch.records[0].key)):
            yield self._worker.run(batch)
            return
        # The last try died. File by file now, so that one that kills its worker takes no other with it.
        for alone in split_by_file(batch):
            first = alone.records[0]
            if ray.get(self._tries.may_start.remote(first.key, (batch.dataset, first.path))):
                yield self._worker.run(alone)
                ray.get(self._tries.finish.remote(first.key))
            else:
                yield Outcome(failures={record.key: f"{record.path}: {WORKER_LOST}" for record in alone.records})
