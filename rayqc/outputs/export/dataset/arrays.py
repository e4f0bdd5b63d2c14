"""Numeric columns as NumPy arrays of their feature's shape, and back, with their nulls."""

from math import prod
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rayqc.datasets.rows import nesting

Values = np.ma.MaskedArray[Any, np.dtype[Any]]
"""One item a row. Nulls are masked."""


def as_values(column: pa.ChunkedArray, shape: list[int], dtype: str) -> Values | None:
    """None if a row is of another size."""
    array = column.combine_chunks()
    array = getattr(array, "storage", array)
    is_given = array.is_valid().to_numpy(zero_copy_only=False)
    offsets = np.r_[0, np.cumsum(is_given)]
    array = array.drop_null()
    for _ in range(nesting(array.type)[0]):
        offsets = np.r_[0, np.cumsum(array.value_lengths().fill_null(0).to_numpy())][offsets]
        array = array.flatten()
    if (np.diff(offsets)[is_given] != prod(shape)).any():
        return None
    array = array.cast(pa.from_numpy_dtype(np.dtype(dtype)), safe=False)
    if not array.null_count and is_given.all():
        return np.ma.array(array.to_numpy(zero_copy_only=False).reshape(-1, *shape))
    values = np.ma.masked_all((len(is_given), *shape), dtype)
    numbers = array.fill_null(pa.scalar(np.zeros((), dtype)[()])).to_numpy(zero_copy_only=False)
    values[is_given] = np.ma.array(numbers, mask=array.is_null().to_numpy(zero_copy_only=False)).reshape(-1, *shape)
    return values


def as_column(values: Values) -> pa.Array:
    """In the types that LeRobot writes. It takes shape [1] for one scalar a row."""
    is_null = np.ma.getmaskarray(values).reshape(len(values), -1) if np.ma.is_masked(values) else None
    column = pa.array(values.data.reshape(-1), mask=None if is_null is None else is_null.reshape(-1))
    shape = values.shape[1:]
    for depth in reversed(range(len(shape) if shape != (1,) else 0)):
        null_rows = pa.array(is_null.all(1)) if is_null is not None and depth == 0 else None
        column = pa.FixedSizeListArray.from_arrays(column, shape[depth], mask=null_rows)
        column = column.cast(pa.list_(column.type.value_type)) if len(shape) > 1 else column
    return column


def as_numbers(values: Values) -> NDArray[np.float64]:
    """A null is NaN."""
    return np.asarray(np.ma.filled(values.astype(np.float64), np.nan))
