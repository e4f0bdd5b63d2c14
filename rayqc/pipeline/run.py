"""Runs records on an engine until the lake holds them, or they have had their tries."""

import time
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from typing import Literal, Protocol, cast

from rayqc.errors import RayqcError
from rayqc.lake.runs import Failure, Manifest, write_failures
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.store import reading_again
from rayqc.measure.records import FrameRecord
from rayqc.pipeline.plan import Batch, split_batches, split_by_file
from rayqc.pipeline.progress import Progress
from rayqc.pipeline.threads import ThreadEngine
from rayqc.pipeline.worker import Outcome
from rayqc.storage.location import Location

EngineName = Literal["auto", "ray", "local"]

# Starting Ray and its actors takes about ten seconds, which a smaller job never wins back.
_RAY_FROM_CORE_SECONDS = 120
_PAUSES_BEFORE_RETRY_S = (1, 4)
_WORKER_LOST = "its worker died or hung on every try"


class Engine(Protocol):
    name: str
    workers: int

    def run(self, batches: list[Batch], progress: Progress, is_retry: bool) -> Iterator[Outcome]: ...


def start_engine(
    name: EngineName, address: str | None, workers: int | None, stall_s: float, lake: Location, groups: list[Batch]
) -> AbstractContextManager[Engine]:
    is_small = sum(group.cost_s for group in groups) < _RAY_FROM_CORE_SECONDS
    if name == "local" or (name == "auto" and address is None and is_small):
        return nullcontext(ThreadEngine(lake, workers))
    from rayqc.pipeline.actors import ray_engine

    return ray_engine(lake, address, workers, stall_s, groups)


def unstored(lake: Location, groups: list[Batch]) -> list[Batch]:
    """The part of the work that the lake lacks. This, not what workers report, is what counts."""
    missing = {
        name: reading_again(lambda name=name: Snapshot(lake, name).missing_keys)  # type: ignore[misc]
        for name in {group.dataset for group in groups}
    }
    left = (
        Batch(group.dataset, group.root, group.folder, [r for r in group.records if r.key in missing[group.dataset]])
        for group in groups
    )
    return [group for group in left if group.records]


def run_records(engine: Engine, lake: Location, groups: list[Batch], manifest: Manifest, shows_progress: bool) -> None:
    manifest.engine, manifest.workers = engine.name, engine.workers
    records = [record for group in groups for record in group.records]
    frames = sum((record.clip.length or 0) / record.pieces for record in records if isinstance(record, FrameRecord))
    causes: dict[int, str] = {}
    started = time.perf_counter()
    with Progress(round(frames), shows_progress) as progress:
        for pause_s in (0, *_PAUSES_BEFORE_RETRY_S):
            time.sleep(pause_s)
            batches = (split_by_file if pause_s else split_batches)(groups, engine.workers)
            outcomes = cast(Generator[Outcome, None, None], engine.run(batches, progress, is_retry=pause_s > 0))
            with closing(outcomes):
                for outcome in outcomes:
                    if outcome.fatal:
                        raise RayqcError(f"{outcome.fatal}. What was measured is kept; run the same command to resume.")
                    causes |= outcome.failures
                    manifest.frames_decoded += outcome.frames
                    manifest.worker_s += outcome.worker_s
            if not (groups := unstored(lake, groups)):
                break
    manifest.measuring_s = time.perf_counter() - started

    failures: dict[str, list[Failure]] = {}
    for group in groups:
        for record in group.records:
            cause = causes.get(record.key, f"{record.path}: {_WORKER_LOST}")
            failures.setdefault(group.dataset, []).append(Failure(record.key, manifest.run_id, cause))
    for dataset, failed in failures.items():
        write_failures(lake, dataset, failed)
    counts = Counter(failure.cause for failed in failures.values() for failure in failed)
    manifest.failures = [cause for cause, _ in counts.most_common(10)]
    manifest.records_failed = counts.total()
    manifest.records_stored = len(records) - manifest.records_failed
