"""Copies the per-episode statistics that a dataset stores, so that SQL can hold them against the rows."""

import json
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct

from rayqc.datasets.lerobot.features import parse_statistics
from rayqc.datasets.model import BOOKKEEPING_COLUMNS
from rayqc.datasets.rows import EPISODE, as_matrix, is_numeric, scalars
from rayqc.datasets.values import mapping, whole
from rayqc.errors import BadFileError
from rayqc.measure import segments
from rayqc.measure.table import (
    Record,
    Subject,
    Table,
    Values,
    file_cost_s,
)
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import arrow_schema, reading_parquet, to_table


class StoredStatisticsRow(Struct):
    record_key: int
    episode_index: int | None
    feature: str
    min: Values
    max: Values
    mean: Values
    std: Values


_SCHEMA = arrow_schema(StoredStatisticsRow)
_NAMES = ("min", "max", "mean", "std")


def measure_stored_statistics(file: FileReader, record: Record) -> pa.Table:
    return (
        _from_episode_table(file, record.key)
        if record.path.endswith(".parquet")
        else _from_json_lines(file, record.key)
    )


def _from_episode_table(file: FileReader, key: int) -> pa.Table:
    with reading_parquet(file):
        parquet = pq.ParquetFile(file)
        stored = {
            field.name: field.name.removeprefix("stats/").rpartition("/")[::2]
            for field in parquet.schema_arrow
            if field.name.startswith("stats/") and is_numeric(field.type)
        }
        stored = {
            column: pair for column, pair in stored.items() if pair[1] in _NAMES and pair[0] not in BOOKKEEPING_COLUMNS
        }
        table = parquet.read([EPISODE, *stored], use_threads=False)
        by_feature: dict[str, dict[str, np.ndarray]] = {}
        for column, (feature, name) in stored.items():
            by_feature.setdefault(feature, {})[name] = as_matrix(table[column]).values
        common = {"record_key": key, EPISODE: scalars(table, EPISODE)}
        tables = [
            segments.table(_SCHEMA, len(table), common | {"feature": feature} | values)
            for feature, values in by_feature.items()
        ]
    return pa.concat_tables([_SCHEMA.empty_table(), *tables])


def _from_json_lines(file: FileReader, key: int) -> pa.Table:
    rows = []
    for number, line in enumerate(file.read().splitlines(), 1):
        try:
            episode = mapping(json.loads(line)) if line.strip() else {}
        except (ValueError, RecursionError) as error:
            raise BadFileError(f"line {number}: {getattr(error, 'msg', error)}") from error
        stored = {
            feature: values
            for feature, values in mapping(episode.get("stats")).items()
            if feature not in BOOKKEEPING_COLUMNS
        }
        rows += [
            StoredStatisticsRow(
                key, whole(episode.get(EPISODE)), found.feature, found.min, found.max, found.mean, found.std
            )
            for found in parse_statistics(stored)
        ]
    return to_table(StoredStatisticsRow, rows)


def _plan(subject: Subject) -> Iterator[Record]:
    source = subject.source
    for path in source.episode_statistics_files:
        yield Record(TABLE.name, TABLE.key(source, path), path, source.files[path], file_cost_s(source, path))


TABLE = Table("statistics", StoredStatisticsRow, 1, _plan, f"{__name__}:measure_stored_statistics")
