"""Runs records on an engine until the lake holds them, or they have had their tries."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from typing import Literal, Protocol, get_args

from msgspec import Struct

from rayqc.errors import RayqcError, unknown_name
from rayqc.lake.runs import Failure, Manifest, manifest_path, write_failures
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.store import reading_again
from rayqc.machine import usable_cores
from rayqc.measure.table import Record
from rayqc.pipeline.nodes import Expectations, expectations
from rayqc.pipeline.plan import Batch, split_batches, split_by_file
from rayqc.pipeline.progress import Progress
from rayqc.pipeline.ray_engine import ray_engine
from rayqc.pipeline.ray_session import is_in_ray_job
from rayqc.pipeline.threads import ThreadEngine
from rayqc.pipeline.worker import Outcome
from rayqc.storage.location import Location
from rayqc.storage.retries import in_rounds

EngineName = Literal["auto", "ray", "local"]

# Starting Ray and its actors takes about ten seconds, which a smaller job never wins back.
_RAY_FROM_SECONDS = 60
# Up to about this many, threads are faster: they hold the GIL for a small share of each frame.
_MOST_THREADS = 16


class FatalError(RayqcError):
    """No batch can succeed."""


class Engine(Protocol):
    name: str
    workers: int

    def run(self, batches: list[Batch], progress: Progress, *, is_retry: bool = False) -> Generator[Outcome]: ...


class Execution(Struct):
    """Where and how work runs. None of it changes a result."""

    engine: EngineName = "auto"
    address: str | None = None
    workers: int | None = None
    stall_timeout_s: float = 600
    shows_progress: bool = False


def start_engine(
    execution: Execution, lake: Location, expected: Expectations, groups: list[Batch]
) -> AbstractContextManager[Engine]:
    workers = min(execution.workers or usable_cores(), usable_cores())
    work_s = sum(group.cost_s for group in groups)
    is_small = workers <= _MOST_THREADS or work_s / workers < _RAY_FROM_SECONDS
    if execution.engine == "local" or (execution.engine == "auto" and execution.address is None and is_small):
        return nullcontext(ThreadEngine(lake, execution.workers))
    return ray_engine(lake, expected, execution.address, execution.workers, execution.stall_timeout_s, work_s)


def only(groups: list[Batch], is_wanted: Callable[[Record], bool]) -> list[Batch]:
    filtered = (
        Batch(group.dataset, group.root, group.folder, list(filter(is_wanted, group.records))) for group in groups
    )
    return [group for group in filtered if group.records]


def unstored(lake: Location, groups: list[Batch]) -> list[Batch]:
    """The part of the work that the lake lacks. A dataset that has been removed meanwhile lacks none."""
    done: set[int] = set()
    for name in {group.dataset for group in groups}:
        snapshot = reading_again(partial(Snapshot, lake, name))
        done |= snapshot.stored_keys
        groups = [group for group in groups if group.dataset != name or snapshot.catalogs]
    return only(groups, lambda record: record.key not in done)


class Run:
    """Work, and how far it has got. What `find_undone` sees counts, and not what workers report."""

    def __init__(self, groups: list[Batch], find_undone: Callable[[list[Batch]], list[Batch]]) -> None:
        self.undone = groups
        self.outcomes: list[Outcome] = []
        self.causes: dict[int, str] = {}
        self.tracebacks: dict[int, str] = {}
        self._find_undone = find_undone
        self._is_retry = False

    def to_the_end(self, engine: Engine, progress: Progress) -> None:
        in_rounds(partial(self._round, engine, progress), self._count_left())

    def _worth_trying(self) -> list[Batch]:
        return only(self.undone, lambda record: record.key not in self.tracebacks)

    def _count_left(self) -> int:
        return sum(len(group.records) for group in self._worth_trying())

    def _round(self, engine: Engine, progress: Progress) -> int:
        batches = split_batches(self._worth_trying(), engine.workers)
        if self._is_retry:
            # File by file now, so that one that kills its worker takes no other with it.
            batches = [alone for batch in batches for alone in split_by_file(batch)]
        with closing(engine.run(batches, progress, is_retry=self._is_retry)) as outcomes:
            for outcome in outcomes:
                if outcome.fatal:
                    raise FatalError(outcome.fatal)
                self.outcomes += [outcome] if outcome.worker else []
                self.causes |= outcome.failures
                self.tracebacks |= outcome.tracebacks
        self.undone, self._is_retry = self._find_undone(self.undone), True
        return self._count_left()

    def cause_of(self, record: Record) -> str:
        return self.causes.get(record.key, f"{record.path}: its worker died or hung on every try")


def run_records(execution: Execution, lake: Location, groups: list[Batch], manifest: Manifest) -> None:
    records = [record for group in groups for record in group.records]
    expected = expectations(("lake", lake.url, manifest_path(manifest.run_id)), groups)
    run = Run(groups, partial(unstored, lake))
    try:
        with (
            start_engine(execution, lake, expected, groups) as engine,
            Progress(round(sum(record.frames for record in records)), execution.shows_progress) as progress,
        ):
            manifest.engine = engine.name
            run.to_the_end(engine, progress)
    except FatalError as error:
        raise RayqcError(f"{error}. What was measured is kept, and the same command resumes.") from error
    finally:
        _add_up(run.outcomes, manifest)
    causes = {record.key: run.cause_of(record) for group in run.undone for record in group.records}
    record_failures(lake, run.undone, causes, run.tracebacks, manifest)
    manifest.records_stored += len(records) - len(causes)


def _add_up(outcomes: list[Outcome], manifest: Manifest) -> None:
    if outcomes:
        manifest.frames_decoded += sum(outcome.frames for outcome in outcomes)
        manifest.worker_s += sum(outcome.ended_at - outcome.started_at for outcome in outcomes)
        manifest.workers = max(manifest.workers, len({outcome.worker for outcome in outcomes}))
        manifest.measuring_s += max(each.ended_at for each in outcomes) - min(each.started_at for each in outcomes)


def record_failures(
    lake: Location, undone: list[Batch], causes: dict[int, str], tracebacks: dict[int, str], manifest: Manifest
) -> None:
    failures: dict[str, list[Failure]] = defaultdict(list)
    for group in undone:
        for record in group.records:
            failures[group.dataset].append(Failure(record.key, manifest.run_id, causes[record.key]))
    for dataset, failed in failures.items():
        write_failures(lake, dataset, failed)
    counts = Counter(failure.cause for failed in failures.values() for failure in failed)
    manifest.failures += [cause for cause, _ in counts.most_common(10)]
    manifest.records_failed += counts.total()
    manifest.tracebacks += list(dict.fromkeys(tracebacks.values()))[:3]


def choose_execution(
    engine: EngineName, address: str | None, workers: int | None, shows_progress: bool = False
) -> Execution:
    if engine not in get_args(EngineName):
        raise unknown_name("engine", engine, get_args(EngineName))
    if engine == "local" and address:
        raise RayqcError("--address joins a Ray cluster, which --engine local does not use.")
    if workers is not None and workers < 1:
        raise RayqcError("--workers must be at least 1.")
    if address is None and engine != "local" and is_in_ray_job():
        address = "auto"
    return Execution(engine, address, workers, shows_progress=shows_progress)
