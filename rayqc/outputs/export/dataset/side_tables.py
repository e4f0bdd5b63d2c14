"""Renumbers Parquet tables that describe rows or episodes, such as LeRobot's scores."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from rayqc.datasets.files import open_file
from rayqc.datasets.lerobot.reader import ANNOTATIONS
from rayqc.errors import BadFileError, RayqcError
from rayqc.outputs.export.dataset.origin import Origin
from rayqc.outputs.export.dataset.plan import Plan
from rayqc.storage.tables import reading_parquet

_SCORED_DATASET = b"lerobot.scores.dataset"


def is_side_table(origin: Origin, path: str) -> bool:
    """Any other table of episodes may hold frame numbers, under names that cannot be known."""
    keys = ["episode_index"] if path == ANNOTATIONS else ["episode_index", "frame_index"]
    if path.endswith(".parquet"):
        with suppress(BadFileError), open_file(origin.source.root, path, origin.all_files[path]) as file:
            with reading_parquet(file):
                schema = pq.read_schema(file)
            return all(schema.names.count(key) == 1 and pa.types.is_integer(schema.field(key).type) for key in keys)
    return False


def write_side_table(plan: Plan, origins: Sequence[Origin], path: str, root: Path) -> None:
    tables = {origin.name: _ByEpisode(origin, path) for origin in origins}
    try:
        schema = pa.unify_schemas([each.table.schema for each in tables.values()], promote_options="permissive")
    except pa.ArrowException as error:
        raise RayqcError(f"Cannot merge: {path} has other types in each of {', '.join(tables)}: {error}.") from error
    metadata = dict(schema.metadata or {})
    with suppress(KeyError, ValueError, TypeError):
        totals = {"total_episodes": len(plan.pieces), "total_frames": sum(piece.length for piece in plan.pieces)}
        metadata[_SCORED_DATASET] = json.dumps(json.loads(metadata[_SCORED_DATASET]) | totals).encode()
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    with pq.ParquetWriter(root / path, schema.with_metadata(metadata)) as writer:
        for piece in (piece for piece in plan.pieces if piece.dataset in tables):
            rows = tables[piece.dataset].of(piece.source_episode)
            numbers: dict[str, Any] = {"episode_index": piece.episode_index}
            if path != ANNOTATIONS:
                frames, places = _matches(piece.nearest_rows, rows["frame_index"].fill_null(-1).to_numpy())
                rows = rows.take(places)
                numbers |= {"frame_index": frames, "index": piece.first_index + frames}
            if len(rows):
                columns = {key: rows[key] for key in rows.column_names}
                columns |= {key: np.broadcast_to(values, len(rows)) for key, values in numbers.items()}
                nothing = pa.nulls(len(rows))
                writer.write_table(
                    pa.table({key: columns.get(key, nothing) for key in schema.names}).cast(writer.schema)
                )


class _ByEpisode:
    def __init__(self, origin: Origin, path: str) -> None:
        try:
            with open_file(origin.source.root, path, origin.all_files[path]) as file, reading_parquet(file):
                self.table = pq.ParquetFile(file).read(use_threads=False)
        except BadFileError as error:
            raise RayqcError(f"{origin.source.root}/{path} cannot be read: {error}.") from error
        numbers = self.table["episode_index"].fill_null(-1).to_numpy()
        self._order = np.argsort(numbers, kind="stable")
        self._numbers = numbers[self._order]
        self.table = self.table.combine_chunks()

    def of(self, episode: int) -> pa.Table:
        return self.table.take(self._order[slice(*np.searchsorted(self._numbers, [episode, episode + 1]))])


def _matches(wanted: NDArray[np.int64], stored: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Every pair of places at which the two hold the same number."""
    order = np.argsort(stored, kind="stable")
    first, end = (np.searchsorted(stored[order], wanted, side) for side in ("left", "right"))
    counts = end - first
    within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return np.repeat(np.arange(len(wanted)), counts), order[np.repeat(first, counts) + within]
