"""Picks the dimensions of a contract out of a table of rows."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rayqc.datasets.rows import RowFile, as_matrix, is_numeric
from rayqc.datasets.signals.contract import Dimension


def columns_of(dimensions: Sequence[Dimension], rows: RowFile) -> list[str]:
    return [key for d in dimensions for key in (d.feature, d.mask) if key and key in rows.numeric_columns]


def gather(rows: pa.Table, dimensions: Sequence[Dimension]) -> NDArray[np.float32]:
    """Dimensions by rows, with NaN for whatever is missing, masked or not finite."""
    keys = {key for d in dimensions for key in (d.feature, d.mask) if key in rows.column_names}
    matrices = {key: np.array(as_matrix(rows[key]).values.T, order="C") for key in keys if is_numeric(rows[key].type)}
    raw = np.full((len(dimensions), len(rows)), np.nan, np.float32)
    for series, dimension in zip(raw, dimensions, strict=True):
        if dimension.index < len(matrices.get(dimension.feature, ())):
            series[:] = matrices[dimension.feature][dimension.index]
        if len(mask := matrices.get(dimension.mask, ())):
            series[mask[min(dimension.index, len(mask) - 1)] == 0] = np.nan
    raw[np.abs(raw) > 1e15] = np.nan
    return raw
