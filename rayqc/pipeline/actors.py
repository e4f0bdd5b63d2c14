"""The Ray engine: Ray Data streams batches into a pool of actors, one core and one worker each."""

import faulthandler
import logging
import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import rayqc
from rayqc.errors import RayqcError
from rayqc.pipeline.nodes import check_nodes, version_complaint
from rayqc.pipeline.plan import Batch
from rayqc.pipeline.progress import Progress
from rayqc.pipeline.ray_session import ray_session
from rayqc.pipeline.worker import Outcome, Worker
from rayqc.storage.location import Location

# On a cluster, batches are sized for this many workers even before its nodes have joined.
_EXPECTED_WORKERS = 32


class WorkerActor:
    def __init__(self, lake_url: str, version: str, stall_s: float, environment: dict[str, str]) -> None:
        os.environ.update(environment)
        self._complaint = version_complaint(rayqc.__version__, version)
        self._stall_s = stall_s
        self._armed_at = 0.0
        self._worker = Worker(Location(lake_url), self._show_life)

    def _show_life(self, frames: int) -> None:
        # A C thread ends the process if this is not called again, even with the GIL held. Ray then replaces it.
        if time.monotonic() - self._armed_at > self._stall_s / 10:
            self._armed_at = time.monotonic()
            faulthandler.dump_traceback_later(self._stall_s, exit=True, file=sys.__stderr__ or 2)

    def __call__(self, block: Any) -> dict[str, list[bytes]]:
        outcomes = []
        for item in block["batch"].to_pylist():
            self._armed_at = 0.0
            try:
                outcome = Outcome(fatal=self._complaint) if self._complaint else self._worker.run(pickle.loads(item))
            finally:
                faulthandler.cancel_dump_traceback_later()
            outcomes.append(pickle.dumps(outcome))
        return {"outcome": outcomes}


class RayEngine:
    name = "ray"

    def __init__(self, lake: Location, workers: int, most_workers: int | None, stall_s: float, environment: dict[str, str]) -> None:
        self.workers = workers
        self._most_workers = most_workers
        self._actor_arguments = (lake.url, rayqc.__version__, stall_s, environment)

    def run(self, batches: list[Batch], progress: Progress, is_retry: bool) -> Iterator[Outcome]:
        import ray.data

        # One block a batch, put there by the driver: no upstream task competes with the actors for a core.
        work = ray.data.from_items([{"batch": pickle.dumps(batch)} for batch in batches], override_num_blocks=len(batches))
        work.context.enable_progress_bars = False
        # A batch that ran out of tries is left to the reconciliation that follows.
        work.context.max_errored_blocks = -1
        work.context.max_consecutive_actor_init_deaths = 100
        work.context.target_min_block_size = 0
        most = min(self._most_workers or len(batches), len(batches))
        pool = ray.data.ActorPoolStrategy(
            min_size=1,
            initial_size=max(1, min(most, int(ray.cluster_resources().get("CPU", 0)))),
            max_size=most,
            # A second batch in flight hides the hand-over, but shares the fate of the first.
            max_tasks_in_flight_per_actor=1 if is_retry else 2,
        )
        outcomes = work.map_batches(
            WorkerActor,
            fn_constructor_args=self._actor_arguments,
            batch_format="pyarrow",
            compute=pool,
            num_cpus=1,
            max_restarts=-1,
            max_task_retries=1,
        )
        try:
            for block in outcomes.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
                for item in block["outcome"].to_pylist():
                    outcome = pickle.loads(item)
                    progress.advance(outcome.frames)
                    yield outcome
        except ray.exceptions.RayError as error:
            raise RayqcError(f"Ray could not run the workers: {str(error).strip().splitlines()[-1]}") from error


@contextmanager
def ray_engine(
    lake: Location, address: str | None, workers: int | None, stall_s: float, groups: list[Batch]
) -> Iterator[RayEngine]:
    with ray_session(address, workers) as environment:
        import ray.data

        # Ray Data still writes everything to its own log file.
        for handler in logging.getLogger("ray.data").handlers:
            if not isinstance(handler, logging.FileHandler) and type(handler).__name__ != "SessionFileHandler":
                handler.setLevel(logging.CRITICAL)
        cpus = int(ray.cluster_resources().get("CPU", 0))
        is_private = bool(environment)
        if is_private:
            yield RayEngine(lake, cpus, cpus, stall_s, environment)
        else:
            check_nodes(lake, groups)
            yield RayEngine(lake, workers or max(cpus, _EXPECTED_WORKERS), workers, stall_s, environment)
