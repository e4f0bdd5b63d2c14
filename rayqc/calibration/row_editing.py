"""Reads and changes the data files of a copied dataset."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rayqc.datasets.model import Source
from rayqc.datasets.rows import as_matrix, nesting, scalars
from rayqc.errors import RayqcError
from rayqc.measure.table import data_files


def data_tables(root: Path, source: Source) -> Iterator[tuple[Path, pa.Table, np.ndarray]]:
    """Each file with its rows, and the episode of each row."""
    for path, owner in data_files(source):
        table = pq.ParquetFile(root / path).read()
        numbers = scalars(table, "episode_index")
        yield root / path, table, np.full(len(table), owner) if numbers is None else numbers


def with_values(table: pa.Table, key: str, is_chosen: np.ndarray | slice, values: np.ndarray) -> pa.Table:
    kind = table.schema.field(key).type
    if nesting(kind)[0] > 1:
        raise RayqcError(f"{key} has more than one axis, and faults are planted only in vectors.")
    matrix = as_matrix(table[key], np.float64).values.copy()
    matrix[is_chosen] = values
    column = (
        pa.FixedSizeListArray.from_arrays(matrix.reshape(-1), matrix.shape[1])
        if nesting(kind)[0]
        else pa.array(matrix[:, 0])
    )
    return table.set_column(table.column_names.index(key), table.schema.field(key), column.cast(kind, safe=False))
