"""A dataset's catalog: its metadata and the records that measure it, as one row in one file."""

from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct

from rayqc.datasets.model import Dataset
from rayqc.datasets.signals.contract import Contract
from rayqc.errors import RayqcError
from rayqc.extras.configured import Extras
from rayqc.lake.store import dataset_of, generation_of, partition, ranked_name, reading_again
from rayqc.storage.listing import Ending
from rayqc.storage.location import Location
from rayqc.storage.tables import from_table, parquet_bytes, to_table

CATALOG = "catalog"


class PlannedRecord(Struct, gc=False):
    record_key: int
    table_name: str
    path: str
    clip_id: int | None = None
    episode_index: int | None = None
    camera: str | None = None


class SourceFile(Struct, gc=False):
    path: str
    size: int
    version: str
    holds_rows: bool
    ending: Ending | None = None


class StandIn(Struct, gc=False):
    """A clip's records under earlier settings. They count until all of its present ones are stored."""

    clip_id: int
    keys: list[int]
    earlier_clip_id: int
    earlier_keys: list[int]


class CatalogRow(Struct):
    declared: Dataset
    contract: Contract
    extras: Extras
    measured_with: str
    """A hash of the settings that measuring depends on."""
    records: list[PlannedRecord]
    stand_ins: list[StandIn]
    root: str
    files: list[SourceFile]


class Catalog(NamedTuple):
    """What Python needs of a catalog. SQL reads the rest from `path`."""

    path: str
    source: str
    measured_with: str
    keys: set[int]
    stand_ins: list[StandIn]


def catalog_paths(lake: Location, *datasets: str) -> dict[str, str]:
    """Each dataset's current catalog: the one that sorts last."""
    folders = [partition(CATALOG, dataset=name) for name in datasets] or [CATALOG]
    return {dataset_of(path): path for each in folders for path in lake.list_files(each) if path.endswith(".parquet")}


def write_catalog(lake: Location, row: CatalogRow) -> None:
    name = row.declared.name
    content = parquet_bytes(to_table(CatalogRow, [row]))
    current = catalog_paths(lake, name).get(name)
    folder = partition(CATALOG, dataset=name)
    generation = generation_of(current) if current else 0
    if current != f"{folder}/{ranked_name(generation, content)}":
        lake.write(f"{folder}/{ranked_name(generation + 1, content)}", content)
    for replaced in list(lake.list_files(folder))[:-1]:
        lake.delete(replaced)


def read_columns(lake: Location, path: str, columns: list[str]) -> pa.Table:
    try:
        return pq.ParquetFile(pa.BufferReader(lake.read(path))).read(columns, use_threads=False)
    except pa.ArrowException as error:
        raise RayqcError(f"{lake}/{path} is damaged. Delete it and run `rayqc check` on its dataset.") from error


def read_catalog(lake: Location, path: str) -> Catalog:
    table = read_columns(
        lake, path, ["declared.source", "measured_with", "records.list.element.record_key", "stand_ins"]
    )
    declared, measured_with, records, *stand_ins = (column.chunk(0) for column in table.columns)
    return Catalog(
        path,
        declared.field(0)[0].as_py(),
        measured_with[0].as_py(),
        set(records.values.field(0).to_pylist()),
        from_table(StandIn, stand_ins[0].values) if stand_ins else [],
    )


def current_catalog(lake: Location, dataset: str) -> Catalog:
    return reading_again(lambda: read_catalog(lake, catalog_paths(lake, dataset)[dataset]))
