"""Copies the per-frame scores that LeRobot keeps in scores/, so that a rule can read them."""

import posixpath
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct

from rayqc.datasets.rows import EPISODE, as_matrix, is_numeric, scalars
from rayqc.errors import BadFileError
from rayqc.measure import segments
from rayqc.measure.table import Record, Subject, Table, file_cost_s
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import arrow_schema, reading_parquet

_FRAME = "frame_index"


class ScoreRow(Struct):
    """One signal of a score, over a run of one episode's frames."""

    record_key: int
    name: str
    signal: str
    episode_index: int | None
    frames: list[int | None]
    values: list[float | None]


_SCHEMA = arrow_schema(ScoreRow)


def measure_scores(file: FileReader, record: Record) -> pa.Table:
    name = posixpath.basename(record.path).removesuffix(".parquet")
    with reading_parquet(file):
        batches = pq.ParquetFile(file).iter_batches(use_threads=False)
        tables = [rows for batch in batches for rows in _signals(pa.table(batch), record.key, name)]
    return pa.concat_tables([_SCHEMA.empty_table(), *tables])


def _signals(table: pa.Table, key: int, name: str) -> Iterator[pa.Table]:
    episodes, frames = scalars(table, EPISODE), scalars(table, _FRAME)
    if episodes is None or frames is None:
        raise BadFileError(f"it lacks the columns {EPISODE} and {_FRAME}")
    starts = np.flatnonzero(np.diff(episodes, prepend=np.nan))
    lengths = np.diff(starts, append=len(table))
    common = {"record_key": key, "name": name, EPISODE: episodes[starts]}
    common["frames"] = segments.lists(lengths, segments.to_arrow(frames, pa.int64()))
    for field in table.schema:
        if field.name not in (EPISODE, _FRAME, "index") and is_numeric(field.type):
            matrix = as_matrix(table[field.name], np.float64).values
            for place, column in enumerate(matrix.T):
                signal = field.name if matrix.shape[1] == 1 else f"{field.name}[{place}]"
                values = segments.lists(lengths, segments.to_arrow(column, pa.float64()))
                yield segments.table(_SCHEMA, len(starts), common | {"signal": signal, "values": values})


def _plan(subject: Subject) -> Iterator[Record]:
    source = subject.source
    for path in source.score_files:
        yield Record(TABLE.name, TABLE.key(source, path), path, source.files[path], file_cost_s(source, path))


TABLE = Table("scores", ScoreRow, 1, _plan, f"{__name__}:measure_scores")
