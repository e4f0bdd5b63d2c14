"""Leaves each record in a dataset's folders once, so that plain Parquet readers see what the views see.

Safe beside other runs: a copy of a current record is deleted only after one that outranks it exists.
"""

from collections import defaultdict
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rayqc.lake.parts import Footer, is_part, is_shelved, read_footers, write_index, write_part
from rayqc.lake.snapshot import Part, Snapshot
from rayqc.lake.store import generation_of, reading_again, table_of
from rayqc.lake.tables import TABLES
from rayqc.measure.table import Table
from rayqc.storage.location import Location

_MERGE_FROM_PARTS = 8
_MERGED_BYTES = 32 << 20


def tidy(lake: Location, dataset: str, changed_paths: Collection[str] = ()) -> None:
    """What was measured of the earlier content of `changed_paths` is deleted. All else not in use is shelved."""
    reading_again(lambda: _tidy(Snapshot(lake, dataset), dataset, changed_paths))


def _tidy(snapshot: Snapshot, dataset: str, changed_paths: Collection[str]) -> None:
    if dataset not in snapshot.catalogs:
        return
    lake = snapshot.lake
    folders: dict[str, list[Part]] = defaultdict(list)
    for parts in snapshot.parts.values():
        for part in parts:
            folders[part.path.rpartition("/")[0]].append(part)
    for folder, parts in folders.items():
        footers = {part.path: part.footer for part in parts}
        table = TABLES[table_of(folder)]
        unused = _unused_keys(parts, table, () if table.is_paid_for else changed_paths)
        groups = _groups_to_rewrite(parts, unused, table.is_small)
        for group in groups:
            _rewrite(lake, folder, group, {part.path: part.live_keys for part in group}, shelves=False)
            _rewrite(lake, folder, group, unused, shelves=True)
            for part in group:
                lake.delete(part.path)
        if groups:
            listed = lake.list_files(folder)
            fresh = {path: info for path, info in listed.items() if path not in footers and is_part(path)}
            footers = {path: footer for path, footer in footers.items() if path in listed} | read_footers(lake, fresh)
        write_index(lake, folder, footers)

    in_use = {part.path for parts in folders.values() for part in parts} | set(snapshot.failure_paths)
    for path in snapshot.files:
        if is_part(path) and path not in in_use:
            lake.delete(path)


def _unused_keys(parts: list[Part], table: Table, changed_paths: Collection[str]) -> dict[str, set[int]]:
    """By part. A lost mount, or one run with other settings, must not cost a whole audit."""
    unused, seen = {}, set().union(*(part.live_keys for part in parts))
    for part in parts:
        sound = (keys for path, keys in part.footer.keys.items() if path not in changed_paths)
        unused[part.path] = set().union(*sound) - seen if part.footer.version >= table.version else set()
        seen |= unused[part.path]
    return unused


def _groups_to_rewrite(parts: list[Part], unused: dict[str, set[int]], merges: bool) -> list[list[Part]]:
    groups: list[list[Part]] = []
    small: dict[object, list[Part]] = defaultdict(list)
    for part in parts:
        if len(unused[part.path] if is_shelved(part.path) else part.live_keys) < len(part.footer.all_keys):
            groups.append([part])
        elif merges and part.is_whole and part.footer.size < _MERGED_BYTES // 4:
            small[part.footer.layout].append(part)
    for alike in (alike for alike in small.values() if len(alike) >= _MERGE_FROM_PARTS):
        size = _MERGED_BYTES
        for part in alike:
            if size + part.footer.size > _MERGED_BYTES:
                groups.append([])
                size = 0
            groups[-1].append(part)
            size += part.footer.size
    return groups


def _rewrite(lake: Location, folder: str, group: list[Part], kept: dict[str, set[int]], *, shelves: bool) -> None:
    footer = Footer(group[0].footer.version, {})
    tables = []
    for part in group:
        keys = kept[part.path]
        for path, stored in part.footer.keys.items():
            if remaining := [key for key in stored if key in keys]:
                footer.keys.setdefault(path, []).extend(remaining)
        footer.errors |= {key: error for key, error in part.footer.errors.items() if key in keys}
        if keys:
            table = pq.ParquetFile(pa.BufferReader(lake.read(part.path))).read()
            tables.append(table.filter(pc.is_in(table["record_key"], pa.array(keys, pa.int64()))))
    if tables:
        write_part(lake, folder, tables, footer, 1 + max(generation_of(part.path) for part in group), shelves=shelves)
