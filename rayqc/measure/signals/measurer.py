"""Measures the states and actions of a data file, an episode at a time."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rayqc.datasets.rows import Chunk, RowFile, scalars
from rayqc.datasets.signals.contract import Dimension
from rayqc.datasets.signals.series import columns_of, gather
from rayqc.measure import segments
from rayqc.measure.signals import pair_kernels, shape_kernels
from rayqc.measure.signals.motion import arm_motion, gripper_events, trajectory_marks
from rayqc.measure.signals.table import SignalRecord, SignalRow
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import arrow_schema

_SCHEMA = arrow_schema(SignalRow)

_CONTEXT_S = 0.3
_LONGEST_LAG_S = 1.5
_MOST_LAG_ROWS = 120
# A healthy state can stand this long after its action has begun to move.
_RESPONSE_S = 0.6
# Less than this many usual steps is the jitter of a clock.
_GAP_STEPS = 1.5
_LONGEST_GAP_S = 1.0


def measure_signals(file: FileReader, record: SignalRecord) -> pa.Table:
    rows = RowFile(file, record.default_episode)
    dimensions = record.dimensions
    numeric = columns_of(dimensions, rows)
    sources = sorted({d.source_column for d in dimensions if d.source_column and d.source_column in rows.schema.names})
    with np.errstate(all="ignore"):
        tables = [
            _measure(chunk, record, sources)
            for chunk in rows.chunks([*(numeric or rows.schema.names[:1]), *sources, "timestamp"])
        ]
    return pa.concat_tables([_SCHEMA.empty_table(), *tables])


def _item(column: str) -> pa.DataType:
    return _SCHEMA.field(column).type.value_type


def _measure(chunk: Chunk, record: SignalRecord, sources: list[str]) -> pa.Table:
    dimensions, starts = record.dimensions, chunk.starts
    episodes = len(chunk.episodes)
    raw = gather(chunk.table, dimensions)
    _add_up_increments(raw, dimensions, chunk)
    median, trend = np.empty((2, *raw.shape), np.float32)
    shapes = np.zeros((episodes, len(raw), len(shape_kernels.SHAPE_FIELDS)))
    scratch = np.empty((3, chunk.lengths.max() + 10), np.float32)
    is_angle = np.array([dimension.is_angle for dimension in dimensions])
    reach = min(max(3, round(_CONTEXT_S * record.fps)), _MOST_LAG_ROWS)
    is_smooth = np.array([dimension.role in ("joint", "hand", "pose") for dimension in dimensions])
    least = record.resolution.event_contrast, record.resolution.event_share
    describe = partial(
        shape_kernels.describe,
        raw,
        starts,
        _paces(chunk),
        is_angle,
        is_smooth,
        reach,
        *least,
        median,
        trend,
        shapes,
        scratch,
    )
    events = _collect(describe, "events", shape_kernels.EVENT_FIELDS, chunk)

    summary: dict[str, Any] = dict(zip(shape_kernels.SHAPE_FIELDS, shapes.reshape(-1, shapes.shape[2]).T, strict=True))
    summary |= {name: values.T.reshape(-1) for name, values in _levels(raw, median, chunk, shapes[..., 0].T).items()}
    summary["id"] = np.tile(np.arange(len(raw)), episodes)
    declaring = [
        [name for name in sources if "next" in str(chunk.table[name][int(start)]).lower()] for start in starts[:-1]
    ]
    columns = {
        "record_key": record.key,
        "episode_index": chunk.episodes,
        "rows": chunk.lengths,
        "next_state_columns": pa.array(declaring, pa.list_(pa.string())),
        "dimensions": segments.lists(
            np.full(episodes, len(raw)), segments.structs(_item("dimensions"), episodes * len(raw), summary)
        ),
        "events": events,
        **arm_motion(_item("arms"), chunk, median, dimensions),
        "gripper_events": gripper_events(_item("gripper_events"), chunk, median, dimensions),
        "marks": trajectory_marks(_item("marks"), chunk, raw, dimensions),
    }
    return segments.table(_SCHEMA, episodes, columns | _pairs(raw, median, trend, chunk, record, scratch))


def _add_up_increments(raw: NDArray[np.float32], dimensions: list[Dimension], chunk: Chunk) -> None:
    """Every rule then sees a position."""
    for series in (raw[d.id] for d in dimensions if d.side == "state" and d.kind == "delta"):
        totals = np.r_[0, np.nancumsum(series, dtype=np.float64)]
        series[:] = totals[1:] - np.repeat(totals[chunk.starts[:-1]], chunk.lengths) + 0 * series


def _paces(chunk: Chunk) -> NDArray[np.float32]:
    """For each row, the usual time between rows over the time since the row before, where that was a gap; else 1."""
    times = scalars(chunk.table, "timestamp")
    if times is None:
        return np.ones(len(chunk.table), np.float32)
    steps = np.where(chunk.row_numbers > 0, np.diff(times, prepend=0), np.nan).astype(np.float32)
    usual = segments.quantiles(steps[None].copy(), chunk.starts, chunk.lengths[None] - 1, {"q50": 0.5})["q50"][0]
    paces = np.repeat(usual, chunk.lengths) / steps
    # After a longer gap, nothing tells a leap from motion, and a leap is the safer reading.
    is_gap = (paces > 0) & (paces < 1 / _GAP_STEPS) & (steps < _LONGEST_GAP_S)
    return np.where(is_gap, paces, 1).astype(np.float32)


def _levels(
    raw: NDArray[np.float32], median: NDArray[np.float32], chunk: Chunk, valid_rows: NDArray[Any]
) -> dict[str, NDArray[Any]]:
    ordered = raw.copy()
    quantiles = segments.quantiles(
        ordered, chunk.starts, valid_rows, {"low": 0, "q01": 0.01, "q50": 0.5, "q99": 0.99, "high": 1}
    )
    is_new = np.diff(ordered, prepend=np.float32(-np.inf)) > 0
    is_new[:, chunk.starts[:-1]] = True
    firsts = chunk.starts[:-1]
    return quantiles | {
        "rest": raw[:, np.minimum(firsts + 2, chunk.starts[1:] - 1)],
        "levels": np.add.reduceat(is_new, firsts, axis=1, dtype=np.int64),
        "span": np.maximum.reduceat(median, firsts, axis=1) - np.minimum.reduceat(median, firsts, axis=1),
    }


def _collect(
    kernel: Callable[[NDArray[np.float64]], int], column: str, fields: tuple[str, ...], chunk: Chunk
) -> pa.Array:
    """Runs a kernel that finds any number of items, and lists them by episode."""
    items = np.empty((len(chunk.table), len(fields)))
    if (count := kernel(items)) > len(items):
        kernel(items := np.empty((count, len(fields))))
    found = dict(zip(fields, items[:count].T, strict=True))
    lengths = np.bincount(found["episode"].astype(np.int64), minlength=len(chunk.episodes))
    return segments.lists(lengths, segments.structs(_item(column), count, found))


def _pairs(
    raw: NDArray[np.float32],
    median: NDArray[np.float32],
    trend: NDArray[np.float32],
    chunk: Chunk,
    record: SignalRecord,
    scratch: NDArray[np.float32],
) -> dict[str, pa.Array]:
    driving = [
        (d.id, d.drives) for d in record.dimensions if d.drives is not None and d.role not in ("token", "ignored")
    ]
    pairs = np.array(driving, np.int64).reshape(-1, 2)
    episodes, firsts = len(chunk.episodes), chunk.starts[:-1]
    lags = 2 * min(max(3, round(_LONGEST_LAG_S * record.fps)), _MOST_LAG_ROWS) + 1
    curves = np.full((episodes, len(pairs), 2, lags), np.nan, np.float32)
    fits = np.full((episodes, len(pairs), 2, len(pair_kernels.FIT_FIELDS)), np.nan, np.float32)
    rate_spans = np.zeros((episodes, len(pairs)), np.float32)
    delay = max(2, round(_RESPONSE_S * record.fps))
    least_rows = max(2, ceil(record.resolution.stall_s * record.fps - 1e-6))
    compare = partial(
        pair_kernels.compare,
        raw,
        median,
        trend,
        chunk.starts,
        pairs,
        least_rows,
        delay,
        curves,
        fits,
        rate_spans,
        scratch,
    )
    stalls = _collect(compare, "stalls", pair_kernels.STALL_FIELDS, chunk)

    actions, states = raw[pairs[:, 0]], raw[pairs[:, 1]]
    next_errors = np.abs(actions - np.roll(states, -1, axis=1))
    next_errors[:, chunk.starts[1:] - 1] = np.nan
    # Beyond the rounding of a float32.
    differs = next_errors > np.float32(1e-6) * np.abs(actions)
    count = episodes * len(pairs)
    by_pair = fits.reshape(count, 2, fits.shape[3])
    strength = np.nan_to_num(np.maximum(by_pair[..., 1], -by_pair[..., 2]))
    fit_type = _item("pairs").field("as_position").type
    as_position, as_rate = (
        segments.structs(fit_type, count, dict(zip(pair_kernels.FIT_FIELDS, by_pair[:, reading].T, strict=True)))
        for reading in (0, 1)
    )
    fields = {
        "id": np.tile(pairs[:, 0], episodes),
        "as_position": as_position,
        "as_rate": as_rate,
        "curve": curves.reshape(count, 2, lags)[np.arange(count), strength.argmax(1)],
        "rate_span": rate_spans.reshape(-1),
        "same_row_error": np.fmax.reduceat(np.abs(actions - states), firsts, axis=1).T.reshape(-1),
        "next_row_error": np.fmax.reduceat(next_errors, firsts, axis=1).T.reshape(-1),
        "next_error_row": segments.first_where(differs, chunk.starts).T.reshape(-1),
        "next_error_end_row": segments.last_where(differs, chunk.starts).T.reshape(-1) + 1,
    }

    return {
        "pairs": segments.lists(np.full(episodes, len(pairs)), segments.structs(_item("pairs"), count, fields)),
        "stalls": stalls,
    }
