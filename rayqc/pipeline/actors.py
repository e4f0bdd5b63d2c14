"""What runs inside Ray: the actor around a worker."""

import faulthandler
import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import ray

from rayqc.errors import StorageError
from rayqc.pipeline.nodes import Expectations, complaint
from rayqc.pipeline.plan import Batch, split_by_file
from rayqc.pipeline.worker import WORKER_LOST, Outcome, Worker
from rayqc.storage.location import Location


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
