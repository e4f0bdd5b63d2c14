"""The Ray engine: Ray Data streams batches into a pool of actors, one core and one worker each."""

import logging
import math
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import count, takewhile

from rayqc.errors import RayqcError
from rayqc.pipeline.blocks import to_blocks
from rayqc.pipeline.nodes import Expectations, check_nodes
from rayqc.pipeline.plan import Batch
from rayqc.pipeline.progress import Progress
from rayqc.pipeline.ray_session import ray_session
from rayqc.pipeline.worker import Outcome
from rayqc.storage.location import Location
from rayqc.storage.tables import from_table

# On a cluster, batches are sized for this many workers even before its nodes have joined.
_EXPECTED_WORKERS = 32
# Preemption kills actors as they start, too; this many in a row means that none can start.
_ACTOR_START_FAILURES = 20
# A node takes minutes to start, and is not worth it for less work a core than this.
_SECONDS_PER_PLANNED_CORE = 60
_TELL_EVERY_S = 30


class RayEngine:
    name = "ray"

    def __init__(self, workers: int, most_workers: int | None, actor_arguments: tuple[object, ...]) -> None:
        self.workers = workers
        self._most_workers = most_workers
        self._actor_arguments = actor_arguments

    def run(self, batches: list[Batch], progress: Progress, *, is_retry: bool = False) -> Generator[Outcome]:
        import ray.data

        from rayqc.pipeline.actors import WorkerActor

        # One block a batch, put there by the driver: no upstream task competes with the actors for a core.
        work = ray.data.from_arrow(list(to_blocks(batches)))
        work.context.enable_progress_bars = False
        work.context.max_consecutive_actor_init_deaths = _ACTOR_START_FAILURES
        # A result that is lost with its node costs nothing: reconciliation asks the lake.
        work.context.max_errored_blocks = -1
        most = min(self._most_workers or len(batches), len(batches))
        # A second batch hides the hand-over from one to the next, but is lost if the first kills the actor.
        in_flight = 1 if is_retry else 2
        pool = ray.data.ActorPoolStrategy(
            min_size=1,
            initial_size=max(1, min(most, _cluster_cores())),
            max_size=most,
            max_tasks_in_flight_per_actor=in_flight,
        )
        results = work.map_batches(
            WorkerActor,
            fn_constructor_args=(*self._actor_arguments, in_flight),
            batch_format="pyarrow",
            compute=pool,
            batch_size=None,
            num_cpus=1,
        )
        try:
            for block in results.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
                for outcome in from_table(Outcome, block):
                    progress.advance(round(outcome.progress))
                    yield outcome
        except ray.exceptions.ObjectLostError:
            return
        except (ray.exceptions.RayError, ConnectionError) as error:
            raise RayqcError(f"Ray could not run the workers: {str(error).strip().splitlines()[-1]}") from error


@contextmanager
def ray_engine(
    lake: Location, expected: Expectations, address: str | None, workers: int | None, stall_s: float, work_s: float
) -> Iterator[RayEngine]:
    """`work_s` is the core time that the job should take."""
    with ray_session(address, workers) as environment:
        import ray.data  # noqa: F401 (it sets up its logging as it is imported)

        # Ray Data still writes everything to its own log file.
        for handler in logging.getLogger("ray.data").handlers:
            if type(handler).__name__ != "SessionFileHandler":
                handler.setLevel(logging.CRITICAL)
        arguments = (lake.url, expected, stall_s, environment)
        is_private = bool(environment)
        if is_private:
            yield RayEngine(_cluster_cores(), _cluster_cores(), arguments)
            return
        planned = max(1, math.ceil(work_s / _SECONDS_PER_PLANNED_CORE))
        with _asking_for(min(planned, workers or planned)):
            check_nodes(expected)
            yield RayEngine(workers or max(_cluster_cores(), _EXPECTED_WORKERS), workers, arguments)


def _cluster_cores() -> int:
    import ray

    return int(ray.cluster_resources().get("CPU", 0))


@contextmanager
def _asking_for(cores: int) -> Iterator[None]:
    """Asks for all cores at once, and waits for the first. Ray Data would double its request, a launch at a time."""
    from ray.autoscaler.sdk import request_resources

    if cores <= _cluster_cores():
        yield
        return
    request_resources(num_cpus=cores)
    try:
        for waited_s in takewhile(lambda _: not _cluster_cores(), count()):
            if waited_s % _TELL_EVERY_S == 0:
                logging.getLogger("rayqc").warning(
                    "The cluster has no workers yet. Asked for %d cores; waiting.", cores
                )
            time.sleep(1)
        yield
    finally:
        request_resources(num_cpus=0)
