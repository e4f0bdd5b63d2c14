"""Measures a batch and commits it. The same class serves threads and Ray actors."""

import time
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from secrets import token_hex
from traceback import format_exception
from typing import Any

import pyarrow as pa
from msgspec import Struct

from rayqc.datasets.files import open_file
from rayqc.errors import BadFileError, BudgetError, RayqcError, StorageError
from rayqc.lake.parts import Footer, write_part
from rayqc.lake.tables import TABLES
from rayqc.measure.table import Record
from rayqc.pipeline.plan import Batch
from rayqc.storage.location import Location
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import arrow_schema


class Job(Record, gc=False):
    """Work that writes files of its own in the place of rows, as an export's does. It may be run again."""

    def perform(self, root: Location, output: Location) -> None:
        raise NotImplementedError


class Outcome(Struct):
    worker: str = ""
    started_at: float = 0.0
    ended_at: float = 0.0
    frames: int = 0
    progress: float = 0
    """The frames that its records stand for, decoded or screened."""
    failures: dict[int, str] = {}
    """Why records were not done, by key."""
    tracebacks: dict[int, str] = {}
    """Of the failures that are bugs, which another try would only repeat."""
    fatal: str | None = None
    """Why no batch can succeed: the lake refuses writes, or the node cannot take part."""

    def fail(self, record: Record, error: Exception) -> None:
        """Neither the network's failure nor this program's is a fact about the data."""
        if isinstance(error, StorageError):
            self.failures[record.key] = str(error)
        elif isinstance(error, FileNotFoundError | MemoryError):
            self.failures[record.key] = f"{record.path}: {getattr(error, 'strerror', 'out of memory')}"
        else:
            self.failures[record.key] = f"{record.path} met a bug in rayqc: {error!r:.300}"
            self.tracebacks[record.key] = "".join(format_exception(error))


class StopError(Exception):
    """Raised from a worker's `report` to end its batch early. Finished records are still committed."""


class Worker:
    def __init__(self, lake: Location, report: Callable[[int], None]) -> None:
        """`report` is told of decoded frames, and of none as a sign of life."""
        self._id = token_hex(8)
        self._lake = lake
        self._report = report
        self._buffers: dict[Any, Any] = {}
        self._open: tuple[object, FileReader, Any] | None = None

    def run(self, batch: Batch) -> Outcome:
        outcome = Outcome(self._id, time.time())
        (self._perform if isinstance(batch.records[0], Job) else self._commit)(batch, outcome)
        outcome.ended_at = time.time()
        return outcome

    def _perform(self, batch: Batch, outcome: Outcome) -> None:
        for job in batch.records:
            assert isinstance(job, Job)
            try:
                job.perform(batch.root, self._lake)
            except Exception as error:
                if isinstance(error, RayqcError | OSError) and not isinstance(error, StorageError):
                    outcome.fatal = str(error)
                outcome.fail(job, error)

    def _commit(self, batch: Batch, outcome: Outcome) -> None:
        table = TABLES[batch.records[0].table]
        footer = Footer(table.version, {})
        tables = [arrow_schema(table.row).empty_table()]
        unreachable: dict[str, StorageError] = {}
        with suppress(StopError, BudgetError):
            for record in batch.records:
                self._report(0)
                try:
                    if record.path in unreachable:
                        raise unreachable[record.path]
                    rows, damage = self._measure(batch.root, record)
                    tables.append(rows)
                    outcome.frames += len(rows) if record.stream else 0
                    outcome.progress += record.frames
                except BadFileError as error:
                    damage = str(error)
                except StopError, BudgetError:
                    raise
                except Exception as error:
                    outcome.fail(record, error)
                    if isinstance(error, StorageError):
                        unreachable[record.path] = error
                    self.close()
                    continue
                footer.keys.setdefault(record.path, []).append(record.key)
                if damage:
                    footer.errors[record.key] = damage
        try:
            if footer.keys:
                write_part(self._lake, batch.folder, tables, footer)
        except StorageError as error:
            outcome.failures |= dict.fromkeys(footer.all_keys, str(error))
            outcome.fatal = f"The lake cannot be written: {error}" if self._lake.is_local else None

    def _measure(self, root: Location, record: Record) -> tuple[pa.Table, str | None]:
        make = resolve_name(TABLES[record.table].measurer)
        if record.stream is None:
            with open_file(root, record.path, record.file) as file:
                rows = make(file, record)
                file.raise_any_failure()
                return rows, None

        identity = (root.url, record.path, record.file, record.table, record.stream)
        if self._open is None or self._open[0] != identity:
            self.close()
            file = open_file(root, record.path, record.file)
            self._open = (identity, file, make(file, record, self._buffers))
        _, file, measurer = self._open
        measured = measurer.measure(record, self._report)
        file.raise_any_failure()
        return measured

    def close(self) -> None:
        if self._open:
            measurer, self._open = self._open[2], None
            measurer.close()
