"""Writes pieces' rows as a data file: renumbered, on the time grid, and in the export's types."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct
from numpy.typing import NDArray

from rayqc.datasets.lerobot.writer import bookkeeping, data_path
from rayqc.datasets.model import BOOKKEEPING_COLUMNS, Source
from rayqc.datasets.rows import read_episodes, scalars
from rayqc.errors import RayqcError
from rayqc.extras.kinematics.settings import Pose
from rayqc.outputs.export.dataset.arrays import Values, as_column, as_numbers, as_values
from rayqc.outputs.export.dataset.columns import Columns
from rayqc.outputs.export.dataset.pictures import exchanged_images
from rayqc.outputs.export.dataset.pieces import Piece
from rayqc.outputs.export.dataset.provenance import source_frames, source_frames_path
from rayqc.outputs.export.dataset.resampling import Meaning, events_at, resample, retimed
from rayqc.outputs.export.dataset.statistics import ACTION, RelativeActions, Summary, relative_chunks, summarise


class Turn(Struct):
    poses: list[Pose]
    degrees: list[float]


class Conversion(Struct):
    """How one source's rows become the export's."""

    source_id: str
    task_places: dict[int, int]
    task_columns: list[str]
    joint_orders: dict[str, list[int]]
    meanings: list[Meaning]
    turn: Turn | None
    relative: RelativeActions | None
    total_rows: int
    """Of the export."""


class PieceTask(Struct):
    fallback: int
    correction: int | None


class WrittenRows(NamedTuple):
    tasks: list[int]
    summaries: dict[str, Summary]
    relative_actions: Summary | None


class RowWriter:
    def __init__(self, source: Source, columns: Columns, conversion: Conversion) -> None:
        self._source, self._columns, self._conversion = source, columns, conversion
        self._cameras = {camera.key for camera in source.dataset.cameras}

    def write(self, root: Path, file: int, pieces: Sequence[Piece], tasks: Sequence[PieceTask]) -> list[WrittenRows]:
        written = []
        writers: dict[str, pq.ParquetWriter] = {}
        with ExitStack() as stack:
            for piece, rows, task in zip(pieces, self._episodes(pieces), tasks, strict=True):
                data, sources, result = self._convert(piece, rows, task)
                for path, table in ((data_path(file), data), (source_frames_path(file), sources)):
                    if path not in writers:
                        (root / path).parent.mkdir(parents=True, exist_ok=True)
                        writers[path] = stack.enter_context(pq.ParquetWriter(root / path, table.schema))
                    # A row group an episode, as LeRobot writes them.
                    writers[path].write_table(table)
                written.append(result)
        return written

    def _episodes(self, pieces: Sequence[Piece]) -> Iterator[pa.Table]:
        """The whole source episode of each piece. Only those that come before their turn are held."""
        names = [*self._columns.features, *self._columns.aside, *BOOKKEEPING_COLUMNS]
        for path, neighbours in groupby(pieces, lambda piece: piece.path):
            in_file = list(neighbours)
            coming = read_episodes(self._source, [piece.source_episode for piece in in_file], [path], names)
            early: dict[int, pa.Table] = {}
            for number, own in groupby(in_file, lambda piece: piece.source_episode):
                while number not in early and (found := next(coming, None)):
                    early[found[0]] = found[1]
                rows = early.pop(number, None)
                for piece in own:
                    if rows is None or len(rows) != piece.source_length:
                        raise self._refusal(piece, "cannot be read whole")
                    yield _in_frame_order(rows)

    def _refusal(self, piece: Piece, cause: str) -> RayqcError:
        return RayqcError(f"{self._source.root}/{piece.path}: episode {piece.source_episode} {cause}. Exclude it.")

    def _convert(self, piece: Piece, rows: pa.Table, task: PieceTask) -> tuple[pa.Table, pa.Table, WrittenRows]:
        conversion, features = self._conversion, self._columns.features
        held = piece.nearest_rows if piece.positions is None else piece.start + np.array(piece.positions).astype(int)
        tasks = _renumbered(_or_nan(rows, "task_index")[held], conversion.task_places, task.fallback)
        if task.correction is not None:
            tasks[:] = task.correction
        counters = bookkeeping(piece.episode_index, piece.first_index, tasks, self._source.dataset.fps)
        recorded_times = _or_nan(rows, "timestamp")
        values = self._numbers(piece, rows)
        others = {field.name: self._other(piece, rows, field, held) for field in self._columns.types}
        if "language_persistent" in features and not np.array_equal(recorded_times, counters["timestamp"]):
            old_times = recorded_times[piece.nearest_rows]
            others["language_persistent"] = retimed(others["language_persistent"], old_times, counters["timestamp"])

        data = pa.table({key: as_column(values[key]) if key in values else others[key] for key in features} | counters)
        sources = source_frames(piece, conversion.source_id, recorded_times)
        sources |= {key + "_" * (key in sources): others[key] for key in self._columns.aside}
        numbers = {key: as_numbers(each) for key, each in values.items()}
        numbers |= {key: each.astype(np.float64) for key, each in counters.items()}
        summaries = {key: summarise(each, conversion.total_rows, piece.episode_index) for key, each in numbers.items()}
        relative = None
        if conversion.relative and piece.length >= conversion.relative.chunk_size and ACTION in numbers:
            total = conversion.total_rows * conversion.relative.chunk_size
            relative = summarise(relative_chunks(numbers, conversion.relative), total, piece.episode_index)
        return data, pa.table(sources), WrittenRows(list(dict.fromkeys(tasks.tolist())), summaries, relative)

    def _numbers(self, piece: Piece, rows: pa.Table) -> dict[str, Values]:
        conversion, values = self._conversion, {}
        for key, feature in self._columns.features.items():
            if key not in self._columns.types.names:
                found = as_values(rows[key][piece.start : piece.end], feature["shape"], feature["dtype"])
                if found is None:
                    raise self._refusal(piece, f"has rows of {key} that are not of shape {feature['shape']}")
                values[key] = found.copy()
        for each in piece.edits.rescalings:
            flat = values[each.feature].reshape(piece.end - piece.start, -1)
            flat[:, each.index] = flat[:, each.index].astype(np.float64) * each.factor + each.offset
        if piece.positions is not None:
            values = resample(values, np.array(piece.positions), conversion.meanings)
        if conversion.turn:
            from rayqc.extras.kinematics.turning import turn_poses

            columns: dict[str, Any] = dict(values)
            turn_poses(columns, conversion.turn.poses, conversion.turn.degrees)
            values = columns
        for key in values.keys() & conversion.task_columns:
            values[key].data[:] = _renumbered(values[key].data, conversion.task_places, None)
        return values | {key: values[key][:, order] for key, order in conversion.joint_orders.items() if key in values}

    def _other(self, piece: Piece, rows: pa.Table, field: pa.Field, held: NDArray[np.int64]) -> Any:
        key = piece.edits.recorded_as(field.name)
        if key not in rows.column_names:
            return pa.nulls(piece.length, field.type)
        try:
            column = rows[key] if rows[key].type == field.type else rows[key].cast(field.type)
        except pa.ArrowException as error:
            raise self._refusal(piece, f"has values of {key} that do not fit the type of the others") from error
        if key in self._cameras:
            images = column.take(piece.picture_rows(key))
            return exchanged_images(images) if key in piece.edits.exchanged_channels else images
        if key == "language_events" and piece.positions is not None and pa.types.is_list(field.type):
            return events_at(column[piece.start : piece.end], np.array(piece.positions))
        return column.take(held)


def _or_nan(rows: pa.Table, name: str) -> NDArray[np.float64]:
    stored = scalars(rows, name)
    return np.full(len(rows), np.nan) if stored is None else stored


def _in_frame_order(rows: pa.Table) -> pa.Table:
    frames = _or_nan(rows, "frame_index")
    is_shuffled = (np.diff(frames) < 0).any() and np.array_equal(np.sort(frames), np.arange(len(rows)))
    return rows.take(np.argsort(frames)) if is_shuffled else rows


def _renumbered(stored: NDArray[Any], places: dict[int, int], fallback: int | None) -> NDArray[np.int64]:
    """Without a fallback, an index that names no task stays."""
    distinct, which = np.unique(stored, return_inverse=True)
    new = [places.get(task, task if fallback is None else fallback) for task in distinct.tolist()]
    return np.array(new)[which].reshape(stored.shape)
