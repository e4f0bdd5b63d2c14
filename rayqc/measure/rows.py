"""Facts about the rows of a data file, an episode at a time: order, timestamps, and a summary of each feature."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
from msgspec import Struct

from rayqc.datasets.model import BOOKKEEPING_COLUMNS
from rayqc.datasets.rows import Chunk, RowFile, as_matrix, is_numeric, nesting, scalars
from rayqc.measure import segments
from rayqc.measure.table import (
    RowsRecord,
    Subject,
    Table,
    Values,
    data_files,
    file_cost_s,
)
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import arrow_schema

QUANTILES = {"min": 0, "q01": 0.01, "q10": 0.1, "q50": 0.5, "q90": 0.9, "q99": 0.99, "max": 1}


class Column(Struct):
    name: str
    type: str
    """Of the values inside any lists."""
    depth: int
    is_too_wide: bool


class FeatureSummary(Struct):
    name: str
    min_width: int
    """-1 if a row is null."""
    max_width: int
    bad_rows: int
    """Rows that hold a null, NaN or infinity. The statistics, one for each dimension, leave those values out."""
    first_bad_row: int | None
    last_bad_row: int | None
    first_bad_dimension: int | None
    min: Values
    q01: Values
    q10: Values
    q50: Values
    q90: Values
    q99: Values
    max: Values
    mean: Values
    std: Values


class EpisodeRow(Struct):
    """The rows that one data file holds of one episode. A break is the first row that is out of sequence."""

    record_key: int
    path: str
    columns: list[Column]
    episode_index: int
    first_row: int
    rows: int
    is_contiguous: bool
    frame_break_row: int | None
    frame_break_value: float | None
    first_index: int | None
    index_break_row: int | None
    index_break_value: float | None
    has_timestamps: bool | None
    first_s: float | None
    last_s: float | None
    min_step_s: float | None
    max_step_s: float | None
    max_grid_error_s: float | None
    """How far a timestamp lies from row / fps, once the loader has made it a float32. Null if one is not finite."""
    timestamps: list[float | None] | None
    """Null where they are LeRobot's own, row / fps."""
    task_indexes: list[int] | None
    features: list[FeatureSummary]


_SCHEMA = arrow_schema(EpisodeRow)
_SUMMARY = _SCHEMA.field("features").type.value_type


def measure_rows(file: FileReader, record: RowsRecord) -> pa.Table:
    rows = RowFile(file, record.default_episode)
    columns = [
        Column(
            field.name,
            str(nesting(field.type)[1]),
            nesting(field.type)[0],
            is_numeric(field.type) and field.name not in rows.numeric_columns,
        )
        for field in rows.schema
    ]
    of_file = {"record_key": record.key, "path": record.path, "columns": msgspec.to_builtins(columns)}
    features = [name for name in rows.numeric_columns if name not in BOOKKEEPING_COLUMNS]
    tables = [_SCHEMA.empty_table()]
    with np.errstate(all="ignore"):
        for chunk in rows.chunks(rows.numeric_columns or rows.schema.names[:1]):
            count = len(chunk.episodes)
            summaries = segments.zipped(_SUMMARY, count, [_summarise(chunk, name) for name in features])
            facts = of_file | _order(chunk) | _timestamps(chunk, record.fps) | _tasks(chunk) | {"features": summaries}
            tables.append(segments.table(_SCHEMA, count, facts))
    return pa.concat_tables(tables)


def _order(chunk: Chunk) -> dict[str, Any]:
    starts, row_numbers = chunk.starts, chunk.row_numbers
    first_rows = chunk.file_rows[starts[:-1]]
    facts: dict[str, Any] = {
        "episode_index": chunk.episodes,
        "first_row": first_rows,
        "rows": chunk.lengths,
        "is_contiguous": chunk.file_rows[starts[1:] - 1] - first_rows == chunk.lengths - 1,
    }
    if (frame_index := scalars(chunk.table, "frame_index")) is not None:
        facts["frame_break_row"] = segments.first_where(frame_index != row_numbers, starts)
        facts["frame_break_value"] = segments.at(frame_index, facts["frame_break_row"], starts)
    if (index := scalars(chunk.table, "index")) is not None:
        facts["first_index"] = index[starts[:-1]]
        facts["index_break_row"] = segments.first_where(
            index - row_numbers != np.repeat(index[starts[:-1]], chunk.lengths), starts
        )
        facts["index_break_value"] = segments.at(index, facts["index_break_row"], starts)
    return facts


def _timestamps(chunk: Chunk, fps: float) -> dict[str, Any]:
    seconds = scalars(chunk.table, "timestamp")
    if seconds is None:
        return {}
    starts, row_numbers = chunk.starts[:-1], chunk.row_numbers
    grid = row_numbers / fps
    as_loaded = seconds.astype(np.float32)
    steps = np.where(row_numbers > 0, np.diff(seconds, prepend=0), np.nan)
    is_synthetic = np.logical_and.reduceat(as_loaded == grid.astype(np.float32), starts)
    own = segments.to_arrow(seconds[~np.repeat(is_synthetic, chunk.lengths)], pa.float64())
    return {
        "has_timestamps": True,
        "first_s": seconds[starts],
        "last_s": seconds[chunk.starts[1:] - 1],
        "min_step_s": np.fmin.reduceat(steps, starts),
        "max_step_s": np.fmax.reduceat(steps, starts),
        "max_grid_error_s": np.maximum.reduceat(np.abs(as_loaded - grid), starts),
        "timestamps": segments.lists(np.where(is_synthetic, 0, chunk.lengths), own, is_synthetic),
    }


def _tasks(chunk: Chunk) -> dict[str, Any]:
    numbers = scalars(chunk.table, "task_index")
    if numbers is None:
        return {}
    numbers = np.where(np.abs(numbers) < 2**53, numbers, -1).astype(np.int64)
    changes = np.flatnonzero((chunk.row_numbers == 0) | (np.diff(numbers, prepend=0) != 0))
    pairs = np.unique(np.column_stack([np.searchsorted(chunk.starts, changes, "right") - 1, numbers[changes]]), axis=0)
    return {"task_indexes": segments.lists(np.bincount(pairs[:, 0]), pa.array(pairs[:, 1]))}


def _summarise(chunk: Chunk, name: str) -> pa.Array:
    values, widths = as_matrix(chunk.table[name])
    starts, count = chunk.starts, len(chunk.episodes)
    facts: dict[str, Any] = {
        "name": name,
        "min_width": np.minimum.reduceat(widths, starts[:-1]),
        "max_width": np.maximum.reduceat(widths, starts[:-1]),
        "bad_rows": 0,
    }
    by_dimension = np.array(values.T, order="C")
    is_finite = np.isfinite(by_dimension)
    finite_rows = np.broadcast_to(chunk.lengths, (len(by_dimension), count))
    if not is_finite.all():
        # Padding of a short row is a fault of its width, not a missing number.
        is_bad = ~is_finite & ((np.arange(len(by_dimension))[:, None] < widths) | (widths < 0))
        is_bad_row = np.logical_or.reduce(is_bad)
        first = segments.first_where(is_bad_row, starts)
        facts |= {
            "bad_rows": np.add.reduceat(is_bad_row, starts[:-1], dtype=np.int64),
            "first_bad_row": first,
            "last_bad_row": segments.last_where(is_bad_row, starts),
            "first_bad_dimension": segments.at(is_bad.argmax(0), first, starts),
        }
        finite_rows = np.add.reduceat(is_finite, starts[:-1], axis=1, dtype=np.int64)
        by_dimension[~is_finite] = np.nan

    facts |= {
        name: values.T for name, values in segments.quantiles(by_dimension, starts, finite_rows, QUANTILES).items()
    }

    # Deviations from the median keep float32 sums exact enough.
    deviations = by_dimension - np.repeat(facts["q50"].T.astype(np.float32), chunk.lengths, axis=1)
    deviations[np.isnan(deviations)] = 0
    offset = np.add.reduceat(deviations, starts[:-1], axis=1) / finite_rows
    facts["mean"] = facts["q50"] + offset.T
    facts["std"] = np.sqrt(
        np.maximum(np.add.reduceat(deviations**2, starts[:-1], axis=1) / finite_rows - offset**2, 0)
    ).T
    return segments.structs(_SUMMARY, count, facts)


def _plan(subject: Subject) -> Iterator[RowsRecord]:
    source, fps = subject.source, subject.source.dataset.fps
    for path, owner in data_files(source):
        key = TABLE.key(source, path, fps, owner)
        yield RowsRecord(TABLE.name, key, path, source.files[path], file_cost_s(source, path), fps, owner)


TABLE = Table("rows", EpisodeRow, 1, _plan, f"{__name__}:measure_rows")
