"""Streams a data file as chunks of whole episodes, with its numeric columns as matrices."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from rayqc.datasets.files import open_file
from rayqc.datasets.model import Source
from rayqc.errors import BadFileError
from rayqc.storage.limits import MAX_EPISODE_ROWS, MAX_VECTOR_WIDTH
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import reading_parquet

EPISODE = "episode_index"

# Small enough to stay in cache, large enough that NumPy's per-call cost vanishes.
_VALUES_PER_CHUNK = 1 << 19


class Chunk(NamedTuple):
    table: pa.Table
    episodes: NDArray[np.int64]
    starts: NDArray[np.int64]
    """Each episode's first row in `table`, and then the end."""
    file_rows: NDArray[np.int64]
    """Each row's place in the file."""

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    @property
    def row_numbers(self) -> NDArray[np.int64]:
        """Each row's place in its episode."""
        return np.arange(len(self.table)) - np.repeat(self.starts[:-1], self.lengths)


class Matrix(NamedTuple):
    values: NDArray[Any]
    """Rows by dimensions. What a row lacks is NaN."""
    widths: NDArray[np.int64]
    """How many values each row holds; -1 for a null."""


def nesting(column_type: pa.DataType) -> tuple[int, pa.DataType]:
    """How many lists deep a column is, and the type inside."""
    column_type = getattr(column_type, "storage_type", column_type)
    if _is_list(column_type):
        depth, inner = nesting(column_type.value_type)
        return depth + 1, inner
    return 0, column_type


def _is_list(kind: pa.DataType) -> bool:
    return pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)


def is_numeric(column_type: pa.DataType) -> bool:
    inner = nesting(column_type)[1]
    return pa.types.is_floating(inner) or pa.types.is_integer(inner) or pa.types.is_boolean(inner)


def as_matrix(column: pa.ChunkedArray, dtype: type = np.float32) -> Matrix:
    array = column.combine_chunks()
    array = getattr(array, "storage", array)
    is_null = array.is_null().to_numpy(zero_copy_only=False) if array.null_count else False
    offsets = np.arange(len(array) + 1)
    while _is_list(array.type):
        offsets = np.r_[0, np.cumsum(array.value_lengths().fill_null(0).to_numpy())][offsets]
        array = array.flatten()
    flat = array.cast(pa.from_numpy_dtype(dtype), safe=False).to_numpy(zero_copy_only=False)
    widths = np.diff(offsets)
    width = min(int(widths.max(initial=0)), MAX_VECTOR_WIDTH)
    if (widths == width).all():
        values = flat.reshape(len(widths), width)
    else:
        places = offsets[:-1, None] + np.arange(width)
        values = np.where(
            places < offsets[1:, None], np.r_[flat, np.nan][np.minimum(places, len(flat))], np.nan
        ).astype(dtype)
    return Matrix(values, np.where(is_null, -1, widths))


def scalars(table: pa.Table, name: str) -> NDArray[np.float64] | None:
    """A column of single numbers, also where each is wrapped in a list."""
    if name not in table.column_names or not is_numeric(table.schema.field(name).type):
        return None
    values = as_matrix(table[name], np.float64).values
    return values[:, 0] if values.shape[1] else np.full(len(table), np.nan)


class RowFile:
    def __init__(self, file: FileReader, default_episode: int | None) -> None:
        self._file = file
        self._default_episode = default_episode
        with reading_parquet(file):
            self._parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            self.schema = self._parquet.schema_arrow
            self._widths = self._usual_widths()
        self._groups = list(range(self._parquet.num_row_groups))
        if len(set(self.schema.names)) < len(self.schema.names):
            raise BadFileError("two of its columns have one name")
        self.numeric_columns = [
            field.name
            for field in self.schema
            if is_numeric(field.type) and self._widths.get(field.name, 1) <= MAX_VECTOR_WIDTH
        ]

    def _usual_widths(self) -> dict[str, float]:
        layout = self._parquet.metadata
        if not layout.num_row_groups or not layout.row_group(0).num_rows:
            return {}
        group = layout.row_group(0)
        return {
            group.column(place).path_in_schema.partition(".list.")[0]: group.column(place).num_values / group.num_rows
            for place in range(group.num_columns)
        }

    def narrow_to(self, episodes: Collection[int]) -> None:
        """Passes over the row groups whose statistics show none of them. `file_rows` then count only the others."""
        layout, wanted = self._parquet.metadata, np.fromiter(episodes, np.int64)
        names = [layout.schema.column(place).path for place in range(layout.num_columns)]

        def may_hold(group: int) -> bool:
            span = layout.row_group(group).column(names.index(EPISODE)).statistics
            return not (span and span.has_min_max) or ((wanted >= span.min) & (wanted <= span.max)).any()

        if EPISODE in names and pa.types.is_integer(self.schema.field(EPISODE).type):
            self._groups = list(filter(may_hold, self._groups))

    def chunks(self, columns: list[str]) -> Iterator[Chunk]:
        columns = list(dict.fromkeys(name for name in (EPISODE, *columns) if name in self.schema.names))
        with reading_parquet(self._file):
            self._refuse_long_episodes()
            if not self._are_episodes_contiguous():
                table = self._parquet.read_row_groups(self._groups, columns, use_threads=False)
                order = np.argsort(self._episodes(table), kind="stable")
                yield self._chunk(table.take(order), order)
                return
            rows_per_batch = max(
                64, int(_VALUES_PER_CHUNK / max(1, sum(self._widths.get(name, 1) for name in columns)))
            )
            pending: list[pa.Table] = []
            first_row, last_episode = 0, None
            for table in self._tables(columns, rows_per_batch):
                episodes = self._episodes(table)
                unfinished_from = int(np.argmax(episodes == episodes[-1]))
                if unfinished_from or (pending and episodes[0] != last_episode):
                    finished = pa.concat_tables([*pending, table.slice(0, unfinished_from)])
                    yield self._chunk(finished, first_row + np.arange(len(finished)))
                    pending, first_row = [], first_row + len(finished)
                pending.append(table.slice(unfinished_from))
                last_episode = episodes[-1]
            if pending:
                finished = pa.concat_tables(pending)
                yield self._chunk(finished, first_row + np.arange(len(finished)))

    def _tables(self, columns: list[str], rows: int) -> Iterator[pa.Table]:
        batches = self._parquet.iter_batches(rows, self._groups, columns, use_threads=False)
        return (pa.Table.from_batches([batch]) for batch in batches if len(batch))

    def _refuse_long_episodes(self) -> None:
        """An episode is held in memory whole."""
        if self._parquet.metadata.num_rows <= MAX_EPISODE_ROWS:
            return
        rows = Counter[int]()
        for table in self._tables(
            [EPISODE] if EPISODE in self.schema.names else self.schema.names[:1], _VALUES_PER_CHUNK
        ):
            rows.update(dict(zip(*np.unique(self._episodes(table), return_counts=True), strict=True)))
        ((number, count),) = rows.most_common(1)
        if count > MAX_EPISODE_ROWS:
            raise BadFileError(f"episode {number} has {count:,} rows, which is past the limit of {MAX_EPISODE_ROWS:,}")

    def _are_episodes_contiguous(self) -> bool:
        if EPISODE not in self.schema.names:
            return True
        seen, runs, last = set(), 0, np.empty(0, np.int64)
        for table in self._tables([EPISODE], _VALUES_PER_CHUNK):
            episodes = np.r_[last, self._episodes(table)]
            beginnings = episodes[np.r_[not len(last), np.diff(episodes) != 0]]
            seen.update(beginnings.tolist())
            runs, last = runs + len(beginnings), episodes[-1:]
        return runs == len(seen)

    def _episodes(self, table: pa.Table) -> NDArray[np.int64]:
        numbers = scalars(table, EPISODE)
        if numbers is None:
            if self._default_episode is None:
                raise BadFileError("it has no numeric episode_index column, so its rows belong to no episode")
            return np.full(len(table), self._default_episode)
        # A row with no episode counts as episode -1, which no table lists.
        return np.where(np.abs(numbers) < 2**53, numbers, -1).astype(np.int64)

    def _chunk(self, table: pa.Table, file_rows: NDArray[np.int64]) -> Chunk:
        episodes = self._episodes(table)
        starts = np.r_[0, np.flatnonzero(np.diff(episodes)) + 1, len(table)]
        return Chunk(table, episodes[starts[:-1]], starts, file_rows)


def read_episodes(
    source: Source, numbers: Collection[int], paths: Iterable[str] | None = None, columns: list[str] | None = None
) -> Iterator[tuple[int, pa.Table]]:
    """The rows of some episodes, by default without pictures. Files that the metadata points to are tried first."""
    dataset, wanted = source.dataset, set(numbers)
    owners = {
        episode.data_path: episode.episode_index for episode in dataset.episodes if episode.episode_index in wanted
    }
    cameras = {camera.key for camera in dataset.cameras}
    for path in sorted(source.data_files, key=lambda path: path not in owners) if paths is None else paths:
        if not wanted:
            return
        with suppress(BadFileError), open_file(source.root, path, source.files[path]) as file:
            rows = RowFile(file, owners.get(path))
            rows.narrow_to(wanted)
            for chunk in rows.chunks(columns or [name for name in rows.schema.names if name not in cameras]):
                for number, start, length in zip(chunk.episodes.tolist(), chunk.starts, chunk.lengths, strict=False):
                    if number in wanted:
                        wanted.remove(number)
                        yield number, chunk.table.slice(start, length)
