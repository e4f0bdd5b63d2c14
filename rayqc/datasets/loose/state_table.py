"""Reads the table of robot states that comes with a lone video: Parquet, NumPy or CSV."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rayqc.datasets.model import Feature
from rayqc.datasets.rows import as_matrix, is_numeric, nesting
from rayqc.errors import RayqcError
from rayqc.storage.limits import MAX_VECTOR_WIDTH
from rayqc.storage.spreadsheet import heading, read_rows

_STANDARD_NAMES = {
    "timestamp": ("timestamp", "timestamps", "timestamp_s", "time_stamp", "time", "time_s", "t"),
    "episode_index": ("episode_index", "episode", "episode_id"),
    "frame_index": ("frame_index", "frame"),
    "index": ("index", "", "__index_level_0__"),
    "task_index": ("task_index",),
}
_NUMBER = r"^[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|[iI]nf(inity)?)$"
_NO_VALUE = ("", "nan", "na", "n/a", "null", "none", "#n/a")


def read_state_table(path: Path) -> tuple[pa.Table, list[Feature]]:
    """The table in LeRobot's form: standard columns by their names, and loose numbers gathered into vectors."""
    try:
        table = _read(path)
    except (OSError, ValueError, EOFError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None)
        raise RayqcError(f"{path} cannot be read: {cause or ' '.join(str(error).split())[:300]}.") from error

    columns: dict[str, pa.ChunkedArray | pa.Array] = {}
    loose: dict[str, dict[str, np.ndarray]] = {"observation.state": {}, "action": {}}
    for name, column in zip(table.column_names, table.columns, strict=True):
        column = _as_numbers(path, name, column)
        spelled = heading(name)
        standard = next(
            (key for key, spellings in _STANDARD_NAMES.items() if spelled in spellings or name in spellings), None
        )
        if column is None:
            continue
        if standard or nesting(column.type)[0]:
            columns.setdefault(standard or name, column)
        else:
            loose["action" if spelled.startswith("action") else "observation.state"][name.strip()] = as_matrix(
                column
            ).values

    features = [
        Feature(name, "float32", [as_matrix(column).values.shape[1]])
        for name, column in columns.items()
        if name not in _STANDARD_NAMES
    ]
    for name, members in loose.items():
        if members and name not in columns:
            columns[name] = pa.FixedSizeListArray.from_arrays(
                np.hstack(list(members.values())).reshape(-1), len(members)
            )
            features.append(Feature(name, "float32", [len(members)], list(members)))
    if not features:
        raise RayqcError(f"{path} has no column of numbers besides times and indexes.")
    return pa.table(columns), features


def _read(path: Path) -> pa.Table:
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        return pq.ParquetFile(path).read()
    if suffix == ".npy":
        array = np.load(path, allow_pickle=False)
        named = {name: array[name] for name in array.dtype.names} if array.dtype.names else {"observation.state": array}
        return pa.table({name: _from_numpy(values) for name, values in named.items()})
    if suffix not in (".csv", ".tsv", ".txt"):
        raise ValueError("a state table is a .parquet, .npy or .csv file")
    return _from_csv(path)


def _from_csv(path: Path) -> pa.Table:
    rows = read_rows(path)
    first = next(
        (place for place, (_, cells) in enumerate(rows) if 2 * sum(map(_is_number, cells)) > sum(map(bool, cells))),
        None,
    )
    if first is None:
        raise ValueError("it has no rows of numbers")
    width = len(rows[first][1])
    # Above the numbers may stand a title, the header, and a row of units.
    above = [cells for _, cells in rows[:first] if len(cells) == width and 2 * sum(map(bool, cells)) > width]
    named = [cells for cells in above if set(map(heading, cells)) & set(_STANDARD_NAMES["timestamp"])]
    header = (named or above or [[f"dimension_{place}" for place in range(width)]])[0]
    for line, cells in rows[first:]:
        if len(cells) != width:
            raise ValueError(f"line {line} has {len(cells)} cells, and the rows before it have {width}")
    return pa.table([list(column) for column in zip(*(cells for _, cells in rows[first:]), strict=True)], header)


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(_NUMBER, cell.replace(",", ".")))


def _from_numpy(values: np.ndarray) -> pa.Array:
    if values.ndim < 2:
        return pa.array(np.atleast_1d(values))
    if not 0 < values[:1].size <= MAX_VECTOR_WIDTH:
        raise ValueError(f"its shape is {values.shape}; expected one row a frame, of up to {MAX_VECTOR_WIDTH:,} values")
    return pa.FixedSizeListArray.from_arrays(values.astype(np.float64).reshape(-1), values[0].size)


def _as_numbers(path: Path, name: str, column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """None for a column of text."""
    if is_numeric(column.type):
        return column
    if pa.types.is_timestamp(column.type) or pa.types.is_time(column.type) or pa.types.is_duration(column.type):
        ticks_per_s = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[column.type.unit]
        return pc.divide(column.cast(pa.int64()).cast(pa.float64(), safe=False), ticks_per_s)
    if not pa.types.is_string(column.type) and not pa.types.is_large_string(column.type):
        return None
    # Where a semicolon parts the columns, a comma parts the decimals.
    cells = pc.replace_substring(pc.utf8_trim_whitespace(column.fill_null("")), ",", ".")
    is_empty = pc.is_in(pc.utf8_lower(cells), pa.array(_NO_VALUE)).to_numpy()
    is_number = pc.match_substring_regex(cells, _NUMBER).to_numpy()
    unreadable = np.flatnonzero(~is_empty & ~is_number)
    if is_number.sum() <= len(unreadable):
        return None
    if len(unreadable):
        row = int(unreadable[0])
        raise RayqcError(
            f"{path}: data row {row + 1} has {column[row].as_py()!r} in column {name}, which is no number."
        )
    return pc.if_else(is_number, cells, None).cast(pa.float64())
