"""Runs records on an engine until the lake holds them, or they have had their tries."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from typing import Literal, Protocol

from msgspec import Struct

from rayqc.errors import RayqcError
from rayqc.lake.runs import Failure, Manifest, manifest_path, write_failures
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.store import reading_again
from rayqc.measure.table import Record
from rayqc.pipeline.nodes import Expectations, expectations
from rayqc.pipeline.plan import Batch, split_batches
from rayqc.pipeline.progress import Progress
from rayqc.pipeline.ray_engine import ray_engine
from rayqc.pipeline.threads import ThreadEngine
from rayqc.pipeline.worker import WORKER_LOST, Outcome
from rayqc.storage import retries
from rayqc.storage.location import Location

EngineName = Literal["auto", "ray", "local"]

# Starting Ray and its actors takes about ten seconds, which a smaller job never wins back.
_RAY_FROM_CORE_SECONDS = 120


class Engine(Protocol):
    name: str
    workers: int

    def run(self, batches: list[Batch], progress: Progress) -> Generator[Outcome, None, None]: ...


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
    is_small = sum(group.cost_s for group in groups) < _RAY_FROM_CORE_SECONDS
    if execution.engine == "local" or (execution.engine == "auto" and execution.address is None and is_small):
        return nullcontext(ThreadEngine(lake, execution.workers))
    return ray_engine(lake, expected, execution.address, execution.workers, execution.stall_timeout_s)


def _only(groups: list[Batch], is_wanted: Callable[[Record], bool]) -> list[Batch]:
    filtered = (
        Batch(group.dataset, group.root, group.folder, list(filter(is_wanted, group.records))) for group in groups
    )
    return [group for group in filtered if group.records]


def unstored(lake: Location, groups: list[Batch]) -> list[Batch]:
    """The part of the work that the lake lacks. This, not what workers report, is what counts."""
    stored: set[int] = set()
    for name in {group.dataset for group in groups}:
        stored |= reading_again(partial(Snapshot, lake, name)).stored_keys
    return _only(groups, lambda record: record.key not in stored)


def run_records(execution: Execution, lake: Location, groups: list[Batch], manifest: Manifest) -> None:
    records = [record for group in groups for record in group.records]
    frames = sum(record.frames for record in records)
    causes: dict[int, str] = {}
    workers: set[str] = set()
    first_start, last_end = float("inf"), 0.0
    expected = expectations(("lake", lake.url, manifest_path(manifest.run_id)), groups)
    with (
        start_engine(execution, lake, expected, groups) as engine,
        Progress(round(frames), execution.shows_progress) as progress,
    ):
        manifest.engine = engine.name
        for pause_s in retries.PAUSES_S:
            if not (worth_trying := _only(groups, lambda record: WORKER_LOST not in causes.get(record.key, ""))):
                break
            time.sleep(pause_s)
            with closing(engine.run(split_batches(worth_trying, engine.workers), progress)) as outcomes:
                for outcome in outcomes:
                    if outcome.fatal:
                        raise RayqcError(f"{outcome.fatal}. What was measured is kept, and the same command resumes.")
                    causes.update(outcome.failures)
                    manifest.frames_decoded += outcome.frames
                    manifest.worker_s += outcome.ended_at - outcome.started_at
                    if outcome.worker:
                        workers.add(outcome.worker)
                        manifest.workers = len(workers)
                        first_start, last_end = (
                            min(first_start, outcome.started_at),
                            max(last_end, outcome.ended_at),
                        )
                        manifest.measuring_s = last_end - first_start
            groups = unstored(lake, groups)
    record_failures(lake, groups, causes, manifest)
    manifest.records_stored = len(records) - manifest.records_failed


def record_failures(lake: Location, undone: list[Batch], causes: dict[int, str], manifest: Manifest) -> None:
    failures: dict[str, list[Failure]] = defaultdict(list)
    for group in undone:
        for record in group.records:
            cause = causes.get(record.key, f"{record.path}: its result did not reach the lake")
            failures[group.dataset].append(Failure(record.key, manifest.run_id, cause))
    for dataset, failed in failures.items():
        write_failures(lake, dataset, failed)
    counts = Counter(failure.cause for failed in failures.values() for failure in failed)
    manifest.failures += [cause for cause, _ in counts.most_common(10)]
    manifest.records_failed += counts.total()
