"""Parts: immutable Parquet files, each naming in its footer the records that it completes.

Renaming one into place is the whole commit, so rows and their completion can never part.
"""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct

from rayqc.errors import BadFileError
from rayqc.lake.store import ranked_name, table_of
from rayqc.lake.tables import TABLES
from rayqc.measure.table import key_of
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location
from rayqc.storage.tables import arrow_schema, parquet_bytes, reading_parquet

INDEX = "_footers.json"
"""A copy of a folder's footers, to save opening every part. It may be out of date or absent."""

_SHELVED = ".shelved"
_FOOTER_KEY = b"rayqc"
_log = logging.getLogger("rayqc")


class Footer(Struct, omit_defaults=True):
    version: int
    keys: dict[str, list[int]]
    """The completed records, by the source file that they read."""
    errors: dict[int, str] = {}
    # The rest is found on reading.
    size: int = 0
    lacks: list[str] = []
    """The columns of its table that it does not have."""
    checked_against: str = ""
    """Stands for the table's columns when `lacks` was found."""

    @property
    def layout(self) -> tuple[object, ...]:
        return self.version, *self.lacks

    @property
    def all_keys(self) -> list[int]:
        return [key for keys in self.keys.values() for key in keys]


def is_part(path: str) -> bool:
    return path.endswith((".parquet", _SHELVED))


def is_shelved(path: str) -> bool:
    """It holds records that no catalog asks for now, under a name that plain Parquet readers pass over."""
    return path.endswith(_SHELVED)


def write_part(
    lake: Location,
    folder: str,
    tables: Sequence[pa.Table],
    footer: Footer,
    generation: int = 0,
    *,
    shelves: bool = False,
) -> None:
    encoded = msgspec.json.encode(footer)
    table = pa.concat_tables(tables).replace_schema_metadata({_FOOTER_KEY: encoded})
    # The name follows from the records, so a retried batch replaces itself.
    name = ranked_name(generation, encoded)
    lake.write(f"{folder}/_{name}{_SHELVED}" if shelves else f"{folder}/{name}", parquet_bytes(table))


@cache
def _columns_of(table: str) -> tuple[list[str], str]:
    names = arrow_schema(TABLES[table].row).names
    return names, str(key_of(names))


def read_footers(lake: Location, files: dict[str, FileInfo]) -> dict[str, Footer]:
    """The footers of the parts among `files`. A damaged part is left out, so its records are measured again."""
    indexed: dict[str, Footer] = {}
    for path in files:
        if path.endswith(f"/{INDEX}"):
            with suppress(FileNotFoundError, msgspec.DecodeError):
                index = msgspec.json.decode(lake.read(path), type=dict[str, Footer])
                indexed |= {path.removesuffix(INDEX) + name: footer for name, footer in index.items()}

    parts = [path for path in files if is_part(path)]
    unindexed = [
        path
        for path in parts
        if path not in indexed
        or (indexed[path].size, indexed[path].checked_against) != (files[path].size, _columns_of(table_of(path))[1])
    ]
    with ThreadPoolExecutor(2 if lake.is_local else 32) as pool:
        fresh = pool.map(lambda path: _read_footer(lake, path, files[path].size), unindexed)
        footers: dict[str, Footer | None] = {**indexed, **dict(zip(unindexed, fresh, strict=True))}
    return {path: footer for path in parts if (footer := footers[path])}


def _read_footer(lake: Location, path: str, size: int) -> Footer | None:
    try:
        with lake.open(path, size) as file, reading_parquet(file):
            schema = pq.read_schema(file)
            footer = msgspec.json.decode((schema.metadata or {})[_FOOTER_KEY], type=Footer)
    except BadFileError, KeyError, msgspec.DecodeError:
        _log.warning("%s/%s is damaged and left out. `rayqc check` measures what it held again.", lake, path)
        return None
    columns, footer.checked_against = _columns_of(table_of(path))
    footer.size, footer.lacks = size, sorted(set(columns) - set(schema.names))
    return footer


def write_index(lake: Location, folder: str, footers: dict[str, Footer]) -> None:
    content = msgspec.json.encode({path.rpartition("/")[2]: footer for path, footer in sorted(footers.items())})
    with suppress(FileNotFoundError):
        if lake.read(f"{folder}/{INDEX}") == content:
            return
    lake.write(f"{folder}/{INDEX}", content)
