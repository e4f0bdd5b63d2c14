"""Per-episode reductions over a chunk, and nested Arrow columns built from them without a Python loop."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Indexes = NDArray[np.int64]


def first_where(is_true: NDArray[np.bool_], starts: Indexes) -> np.ma.MaskedArray:
    """Each episode's first row for which it is true, masked where there is none. Rows are the last axis."""
    end = is_true.shape[-1]
    rows = np.minimum.reduceat(np.where(is_true, np.arange(end, dtype=np.int32), end), starts[:-1], axis=-1)
    return np.ma.masked_array(rows - starts[:-1], rows == end)


def last_where(is_true: NDArray[np.bool_], starts: Indexes) -> np.ma.MaskedArray:
    rows = np.maximum.reduceat(
        np.where(is_true, np.arange(is_true.shape[-1], dtype=np.int32), -1), starts[:-1], axis=-1
    )
    return np.ma.masked_array(rows - starts[:-1], rows < 0)


def at(values: NDArray[Any], rows: np.ma.MaskedArray, starts: Indexes) -> np.ma.MaskedArray:
    return np.ma.masked_array(values[starts[:-1] + rows.filled(0)], rows.mask)


def quantiles(
    series: NDArray[np.float32], starts: Indexes, valid_rows: NDArray[Any], shares: Mapping[str, float]
) -> dict[str, NDArray[np.float64]]:
    """For each dimension and episode. Sorts each episode of `series` in place, which puts its NaN last."""
    for start, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True):
        series[:, start:end].sort()
    found = {}
    for name, share in shares.items():
        place = share * np.maximum(valid_rows - 1, 0)
        below, above = (
            np.take_along_axis(series, starts[:-1] + side.astype(np.int64), 1)
            for side in (np.floor(place), np.ceil(place))
        )
        found[name] = below + (above.astype(np.float64) - below) * (place % 1)
    return found


def to_arrow(values: Any, kind: pa.DataType) -> pa.Array:
    """Masked and non-finite values become null, which SQL treats more kindly than NaN. A matrix becomes lists."""
    if isinstance(values, pa.Array):
        return values.cast(kind)
    if pa.types.is_list(kind):
        return lists(np.full(len(values), values.shape[1]), to_arrow(values.reshape(-1), kind.value_type))
    data, is_null = np.ma.getdata(values), np.ma.getmaskarray(values)
    if data.dtype.kind == "f":
        with np.errstate(over="ignore"):
            data = data.astype(np.float32) if kind == pa.float32() else data
        is_null = is_null | ~np.isfinite(data)
    return pa.array(data, mask=is_null if is_null.any() else None).cast(kind, safe=False)


def lists(lengths: Indexes, items: pa.Array, is_null: NDArray[np.bool_] | None = None) -> pa.Array:
    offsets = pa.array(np.r_[0, np.cumsum(lengths)].astype(np.int32))
    return pa.ListArray.from_arrays(offsets, items, mask=None if is_null is None else pa.array(is_null))


def on_rows(rows: int, items: Mapping[int, Any]) -> pa.Array:
    """A list on each of the given rows, which ascend, and null on all others."""
    lengths, is_null = np.zeros(rows, np.int64), np.ones(rows, bool)
    lengths[list(items)], is_null[list(items)] = [len(each) for each in items.values()], False
    return lists(lengths, pa.concat_arrays([pa.array(each) for each in items.values()]), is_null)


def structs(kind: pa.DataType, rows: int, fields: Mapping[str, Any]) -> pa.StructArray:
    """A field is an array, one value for all rows, or left out for null."""

    def column(field: pa.Field) -> pa.Array:
        value = fields.get(field.name)
        is_array = isinstance(value, np.ndarray | pa.Array)
        return to_arrow(value, field.type) if is_array else pa.repeat(pa.scalar(value, field.type), rows)

    return pa.StructArray.from_arrays([column(field) for field in kind], fields=list(kind))


def table(schema: pa.Schema, rows: int, columns: Mapping[str, Any]) -> pa.Table:
    return pa.Table.from_struct_array(structs(pa.struct(schema), rows, columns))


def zipped(kind: pa.DataType, rows: int, arrays: Sequence[pa.Array]) -> pa.Array:
    """One list a row, holding that row's item of each array."""
    order = np.arange(rows * len(arrays)).reshape(len(arrays), rows).T.reshape(-1)
    return lists(np.full(rows, len(arrays)), pa.concat_arrays([pa.array([], kind), *arrays]).take(order))
