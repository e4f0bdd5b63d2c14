"""Parts: immutable Parquet files, each naming in its footer the records that it completes.

Renaming one into place is the whole commit, so rows and their completion can never part.
"""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct

from rayqc.errors import BadFileError
from rayqc.lake.store import ranked_name
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location
from rayqc.storage.tables import parquet_bytes, reading_parquet

INDEX = "_footers.json"
"""A copy of a folder's footers, to save opening every part. It may be out of date or absent."""

_FOOTER_KEY = b"rayqc"
_log = logging.getLogger("rayqc")


class Footer(Struct, omit_defaults=True):
    version: int
    keys: dict[str, list[int]]
    """The completed records, by the source file that they read."""
    errors: dict[int, str] = {}
    size: int = 0

    @property
    def all_keys(self) -> list[int]:
        return [key for keys in self.keys.values() for key in keys]


def write_part(lake: Location, folder: str, tables: Sequence[pa.Table], footer: Footer, generation: int = 0) -> None:
    encoded = msgspec.json.encode(footer)
    table = pa.concat_tables(tables).replace_schema_metadata({_FOOTER_KEY: encoded})
    # The name follows from the records, so a retried batch replaces itself.
    lake.write(f"{folder}/{ranked_name(generation, encoded)}", parquet_bytes(table))


def read_footers(lake: Location, files: dict[str, FileInfo]) -> dict[str, Footer]:
    """The footers of the parts among `files`. A damaged part is left out, so its records are measured again."""
    indexed: dict[str, Footer] = {}
    for path in files:
        if path.endswith(f"/{INDEX}"):
            with suppress(FileNotFoundError, msgspec.DecodeError):
                index = msgspec.json.decode(lake.read(path), type=dict[str, Footer])
                indexed |= {path.removesuffix(INDEX) + name: footer for name, footer in index.items()}

    parts = [path for path in files if path.endswith(".parquet")]
    unindexed = [path for path in parts if path not in indexed or indexed[path].size != files[path].size]
    with ThreadPoolExecutor(2 if lake.is_local else 32) as pool:
        fresh = pool.map(lambda path: _read_footer(lake, path, files[path].size), unindexed)
        footers: dict[str, Footer | None] = {**indexed, **dict(zip(unindexed, fresh, strict=True))}
    return {path: footer for path in parts if (footer := footers[path])}


def _read_footer(lake: Location, path: str, size: int) -> Footer | None:
    try:
        with lake.open(path, size) as file, reading_parquet(file):
            footer = msgspec.json.decode((pq.read_metadata(file).metadata or {})[_FOOTER_KEY], type=Footer)
    except (BadFileError, KeyError, msgspec.DecodeError):
        _log.warning("%s/%s is damaged and left out. `rayqc check` measures what it held again.", lake, path)
        return None
    footer.size = size
    return footer


def write_index(lake: Location, folder: str, footers: dict[str, Footer]) -> None:
    content = msgspec.json.encode({path.rpartition("/")[2]: footer for path, footer in sorted(footers.items())})
    with suppress(FileNotFoundError):
        if lake.read(f"{folder}/{INDEX}") == content:
            return
    lake.write(f"{folder}/{INDEX}", content)
