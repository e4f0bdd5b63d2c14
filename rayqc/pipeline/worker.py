"""Measures a batch and commits it. The same class serves threads and Ray actors."""

import time
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from secrets import token_hex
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

WORKER_LOST = "its worker died or hung on every try"


class Job(Record, gc=False):
    """A call whose result goes back to the driver and not into the lake. It may be run again."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]


class Outcome(Struct):
    worker: str = ""
    started_at: float = 0.0
    ended_at: float = 0.0
    frames: int = 0
    failures: dict[int, str] = {}
    results: dict[int, Any] = {}
    fatal: str | None = None
    """Why no batch can succeed: the lake refuses writes, or the node cannot take part."""


class StopError(Exception):
    """Raised from a worker's `report` to end its batch early. Finished records are still committed."""


def _perform(job: Job) -> Outcome:
    try:
        return Outcome(results={job.key: job.function(*job.arguments)})
    except StorageError as error:
        return Outcome(failures={job.key: str(error)})
    except (RayqcError, OSError) as error:
        return Outcome(fatal=str(error))


class Worker:
    def __init__(self, lake: Location, report: Callable[[int], None]) -> None:
        """`report` is told of decoded frames, and of none as a sign of life."""
        self._id = token_hex(8)
        self._lake = lake
        self._report = report
        self._buffers: dict[Any, Any] = {}
        self._open: tuple[object, FileReader, Any] | None = None

    def run(self, batch: Batch) -> Outcome:
        if isinstance(batch.records[0], Job):
            return _perform(batch.records[0])
        table = TABLES[batch.records[0].table]
        outcome = Outcome(self._id, time.time())
        footer = Footer(table.version, {})
        tables = [arrow_schema(table.row).empty_table()]
        failed_files: dict[str, str] = {}
        with suppress(StopError, BudgetError):
            for record in batch.records:
                self._report(0)
                try:
                    if record.path in failed_files:
                        raise StorageError(failed_files[record.path])
                    rows, damage = self._measure(batch.root, record)
                    tables.append(rows)
                    outcome.frames += len(rows) if record.stream else 0
                except BadFileError as error:
                    damage = str(error)
                except (StopError, BudgetError):
                    raise
                except Exception as error:
                    # Neither the network's failure nor this program's is a fact about the data.
                    cause = str(error) if isinstance(error, StorageError) else f"{record.path}: {error!r:.300}"
                    outcome.failures[record.key] = failed_files[record.path] = cause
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
        outcome.ended_at = time.time()
        return outcome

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
