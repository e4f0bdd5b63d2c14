"""Writes the kept episodes' rows as a data file: renumbered, on the time grid, and in the types that are declared."""

from collections.abc import Callable, Sequence
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct
from numpy.typing import NDArray

from rayqc.datasets.lerobot.statistics import Statistics, of_values
from rayqc.datasets.lerobot.writer import bookkeeping, nested_lists
from rayqc.datasets.model import BOOKKEEPING_COLUMNS, Source
from rayqc.datasets.rows import as_matrix, is_numeric, nesting, read_episodes, scalars
from rayqc.errors import RayqcError

Features = dict[str, dict[str, Any]]
"""As in info.json."""


class KeptEpisode(Struct):
    source_index: int
    episode_index: int
    first_index: int
    length: int
    path: str
    usual_task: int
    """For rows whose task_index names no task."""


class WrittenRows(NamedTuple):
    tasks: list[int]
    statistics: dict[str, Statistics]


def stored_features(rows: pa.Table, declared: Features) -> Features:
    """What a table really holds, with the declared names and shapes where they fit it."""
    features = {}
    for key in rows.column_names:
        kind, feature = rows.schema.field(key).type, declared.get(key, {})
        if key in BOOKKEEPING_COLUMNS:
            continue
        if is_numeric(kind):
            width = as_matrix(rows[key]).values.shape[1]
            shape = feature.get("shape")
            fits = (
                isinstance(shape, list) and shape and all(type(size) is int for size in shape) and prod(shape) == width
            )
            dtype = np.dtype(nesting(kind)[1].to_pandas_dtype()).name
            features[key] = {"names": None} | feature | {"dtype": dtype, "shape": shape if fits else [width]}
        elif pa.types.is_string(kind) or pa.types.is_large_string(kind):
            features[key] = {"names": None} | feature | {"dtype": "string", "shape": [1]}
        elif key in declared:
            features[key] = feature
    return features


def write_rows(
    target: Path,
    source: Source,
    episodes: Sequence[KeptEpisode],
    features: Features,
    task_places: dict[int, int],
    turn: Callable[[dict[str, Any]], None] | None,
) -> list[WrittenRows]:
    paths = dict.fromkeys(episode.path for episode in episodes)
    wanted = [episode.source_index for episode in episodes]
    tables = dict(read_episodes(source, wanted, paths, [*features, *BOOKKEEPING_COLUMNS]))
    written, renumbered = [], []
    for episode in episodes:
        where = f"{source.root}/{episode.path}: episode {episode.source_index}"
        rows = tables.pop(episode.source_index, None)
        if rows is None or len(rows) != episode.length:
            raise RayqcError(f"{where} cannot be read whole. Exclude it.")
        rows = _in_frame_order(rows)
        tasks = _renumbered_tasks(scalars(rows, "task_index"), task_places, episode)
        columns: dict[str, Any] = {key: _values(rows, key, feature, where) for key, feature in features.items()}
        for key in columns:
            # GR00T's annotation columns hold task indices too.
            if key.startswith("annotation.") and features[key]["dtype"] == "int64" and features[key]["shape"] == [1]:
                columns[key] = np.array([[task_places.get(task, task)] for task in columns[key][:, 0].tolist()])
        if turn:
            turn(columns)
        columns |= bookkeeping(episode.episode_index, episode.first_index, tasks, source.dataset.fps)
        numeric = {key: values for key, values in columns.items() if isinstance(values, np.ndarray)}
        written.append(
            WrittenRows(
                list(dict.fromkeys(tasks.tolist())), {key: of_values(values) for key, values in numeric.items()}
            )
        )
        renumbered.append(pa.table(columns | {key: _as_column(values) for key, values in numeric.items()}))
    target.parent.mkdir(parents=True, exist_ok=True)
    # A row group an episode, as LeRobot writes them.
    with pq.ParquetWriter(target, renumbered[0].schema) as writer:
        for table in renumbered:
            writer.write_table(table.cast(writer.schema))
    return written


def _in_frame_order(rows: pa.Table) -> pa.Table:
    frames = scalars(rows, "frame_index")
    is_shuffled = frames is not None and np.array_equal(np.sort(frames), np.arange(len(rows)))
    return rows.take(np.argsort(frames)) if frames is not None and is_shuffled else rows


def _renumbered_tasks(
    stored: NDArray[np.float64] | None, places: dict[int, int], episode: KeptEpisode
) -> NDArray[np.int64]:
    if stored is None:
        return np.full(episode.length, episode.usual_task)
    distinct, which = np.unique(stored, return_inverse=True)
    return np.array([places.get(task, episode.usual_task) for task in distinct.tolist()])[which]


def _values(rows: pa.Table, key: str, feature: dict[str, Any], where: str) -> NDArray[Any] | pa.ChunkedArray:
    if key not in rows.column_names:
        raise RayqcError(f"{where} has no column {key}, which the episodes before it have. Exclude it.")
    if not is_numeric(rows.schema.field(key).type):
        return rows[key]
    matrix = as_matrix(rows[key], np.dtype(feature["dtype"]).type)
    if (matrix.widths != prod(feature["shape"])).any():
        raise RayqcError(f"{where} has rows of {key} that are not of shape {feature['shape']}. Exclude it.")
    return matrix.values.reshape(len(rows), *feature["shape"])


def _as_column(values: NDArray[Any]) -> pa.Array:
    if values.ndim == 2 and values.shape[1] > 1:
        return pa.FixedSizeListArray.from_arrays(values.reshape(-1), values.shape[1])
    # The loader takes shape [1] for one scalar a row.
    return nested_lists(values[:, 0] if values.ndim == 2 else values)
