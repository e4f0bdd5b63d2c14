"""Leads from a lake back to the files that it was measured from."""

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from rayqc.datasets.model import LOOSE, Dataset, Source
from rayqc.errors import RayqcError
from rayqc.lake.catalog import SourceFile, catalog_paths
from rayqc.lake.store import reading_again
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location


def catalogued_source(lake: Location, name: str) -> Source:
    """The dataset and its files as the last check saw them. Nothing of the source is opened."""
    content = reading_again(lambda: lake.read(catalog_paths(lake, name)[name]))
    (row,) = pq.ParquetFile(pa.BufferReader(content)).read(["declared", "root", "files"]).to_pylist()
    files = msgspec.convert(row["files"], list[SourceFile])
    listed = {file.path: FileInfo(file.size, file.version) for file in files}
    data_files = [file.path for file in files if file.holds_rows]
    return Source(msgspec.convert(row["declared"], Dataset), Location(row["root"]), listed, data_files)


def audited_source(lake: Location, name: str) -> Source:
    """The same, after making sure that no file has changed since."""
    source = catalogued_source(lake, name)
    if source.dataset.version == LOOSE:
        # Rows that were rebuilt from a state table are in the lake.
        source.files = {path: info for path, info in source.files.items() if path not in source.data_files}
        source.data_files = []
        now = {path: source.root.file_info(path) for path in source.files}
    else:
        now = {
            path: info
            for folder in {path.partition("/")[0] for path in source.files}
            for path, info in source.root.list_files(folder).items()
        }
    for path in sorted(source.files):
        if now.get(path) != source.files[path]:
            change = "has changed" if now.get(path) else "is gone"
            raise RayqcError(f"{source.root}/{path} {change} since the audit. Run `rayqc check` on the dataset again.")
    return source
