"""What runs inside Ray: the actor around a worker."""

import faulthandler
import os
import sys
import time
from contextlib import suppress

import pyarrow as pa
import ray

from rayqc.errors import StorageError
from rayqc.pipeline.blocks import from_block
from rayqc.pipeline.nodes import Expectations, complaint
from rayqc.pipeline.worker import Outcome, Worker
from rayqc.storage.location import Location
from rayqc.storage.tables import to_table


class WorkerActor:
    def __init__(
        self, lake_url: str, expected: Expectations, stall_s: float, environment: dict[str, str], in_flight: int
    ) -> None:
        os.environ.update(environment)
        self._complaint = None
        # A passing network failure is no reason to refuse a node; its records will be tried again.
        with suppress(StorageError):
            self._complaint = complaint(expected)
        # Ray gives a restarted actor the batches that it died with, without end. The driver's rounds take them.
        self._to_decline = in_flight if ray.get_runtime_context().was_current_actor_reconstructed else 0
        self._stall_s = stall_s
        self._armed_at = 0.0
        self._worker = Worker(Location(lake_url), self._show_life)

    def _show_life(self, frames: int) -> None:
        # A C thread ends the process unless this is called again, even with the GIL held. Ray then replaces it.
        if time.monotonic() - self._armed_at > self._stall_s / 10:
            self._armed_at = time.monotonic()
            faulthandler.dump_traceback_later(self._stall_s, exit=True, file=sys.__stderr__ or 2)

    def __call__(self, block: pa.Table) -> pa.Table:
        if self._to_decline:
            self._to_decline -= 1
            return to_table(Outcome, [Outcome()])
        self._armed_at = 0.0
        try:
            outcome = Outcome(fatal=self._complaint) if self._complaint else self._worker.run(from_block(block))
        finally:
            faulthandler.cancel_dump_traceback_later()
        return to_table(Outcome, [outcome])
