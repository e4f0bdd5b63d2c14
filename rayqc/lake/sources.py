"""Leads from a lake back to the files that it was measured from."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import replace

from rayqc.datasets.identity import KnownFile, hash_of, identify
from rayqc.datasets.model import LOOSE, Dataset, Source
from rayqc.errors import BadFileError, RayqcError
from rayqc.lake.catalog import SourceFile, catalog_paths, read_columns
from rayqc.lake.store import partition, reading_again
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location
from rayqc.storage.tables import from_table, parquet_bytes, to_table

FILES = "files"


def _known_path(name: str) -> str:
    return f"{partition(FILES, dataset=name)}/known.parquet"


def _catalogued(lake: Location, name: str, columns: list[str]) -> pa.Table | None:
    def read() -> pa.Table | None:
        path = catalog_paths(lake, name).get(name)
        return read_columns(lake, path, columns) if path else None

    return reading_again(read)


def catalogued_files(lake: Location, name: str) -> list[SourceFile]:
    table = _catalogued(lake, name, ["files"])
    return [] if table is None else from_table(SourceFile, table["files"].chunk(0).values)


def known_files(lake: Location, name: str) -> dict[str, KnownFile]:
    """Every file that the dataset has had, as it was last seen."""
    if lake.file_info(_known_path(name)):
        with suppress(FileNotFoundError, pa.ArrowException):
            table = pq.ParquetFile(pa.BufferReader(lake.read(_known_path(name)))).read()
            return {file.path: file for file in from_table(KnownFile, table)}
    return {file.path: KnownFile(file.path, file.size, file.version) for file in catalogued_files(lake, name)}


def identified(lake: Location, source: Source) -> Source:
    """Gives each file of `source` the version that the lake knows its content by, or a new one."""
    source.known = known_files(lake, source.dataset.name)
    source.known |= identify(source.root, source.files, source.known)
    source.files = {path: replace(info, version=source.known[path].version) for path, info in source.files.items()}
    return source


def write_known_files(lake: Location, source: Source) -> None:
    lake.write(_known_path(source.dataset.name), parquet_bytes(to_table(KnownFile, list(source.known.values()))))


def catalogued_source(lake: Location, name: str) -> Source:
    """The dataset and its files as the last check saw them. Nothing of the source is opened."""
    table = _catalogued(lake, name, ["declared", "root", "files"])
    if table is None:
        raise RayqcError(f"{name} has been removed from {lake}.")
    (row,) = table.to_pylist()
    files = msgspec.convert(row["files"], list[SourceFile])
    listed = {file.path: FileInfo(file.size, file.version, ending=file.ending) for file in files}
    data_files = [file.path for file in files if file.holds_rows]
    dataset = msgspec.convert(row["declared"], Dataset)
    return Source(dataset, Location(row["root"]), listed, data_files, known=known_files(lake, name))


def is_as_audited(source: Source, path: str) -> bool:
    info = source.root.file_info(path)
    return info is not None and info.size == source.files[path].size and not _changes(source, {path: info}, [path])


def audited_source(lake: Location, name: str) -> Source:
    """The catalogued source, after making sure that it has not changed since."""
    from rayqc.datasets.lerobot.reader import read_lerobot

    source = catalogued_source(lake, name)
    if source.dataset.version == LOOSE:
        # Rows that were rebuilt from a state table are in the lake.
        source.files = {path: info for path, info in source.files.items() if path not in source.data_files}
        source.data_files = []
        if (
            (table := source.dataset.state_table)
            and Path(table).is_file()
            and hash_of(Path(table)) != source.dataset.state_table_hash
        ):
            raise RayqcError(f"{table} has changed since the audit. Run `rayqc check` on the dataset again.")
        now = {path: info for path in source.files if (info := source.root.file_info(path))}
    else:
        try:
            now = read_lerobot(name, source.root).files
        except BadFileError as error:
            raise RayqcError(f"{name} is not as it was audited. {error}") from error
    for path, change in _changes(source, now, sorted({*source.files, *now})).items():
        raise RayqcError(f"{source.root}/{path} {change} since the audit. Run `rayqc check` on the dataset again.")
    return source


def _changes(source: Source, now: Mapping[str, FileInfo], paths: list[str]) -> dict[str, str]:
    found = identify(source.root, {path: info for path, info in now.items() if path in source.files}, source.known)
    changes = {}
    for path in paths:
        if path not in found:
            changes[path] = "is new" if path in now else "is gone"
        elif (found[path].size, found[path].version) != (source.files[path].size, source.files[path].version):
            changes[path] = "has changed"
        else:
            # A report asks once for each finding. With its new stamp, a copied file is hashed only the first time.
            source.known[path] = found[path]
    return changes
