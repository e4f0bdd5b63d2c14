"""Leaves each record in a dataset's folders once, so that plain Parquet readers see what the views see.

Safe beside other runs: a copy of a current record is deleted only after one that outranks it exists.
"""

from collections import defaultdict

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rayqc.lake.catalog import CATALOG
from rayqc.lake.parts import Footer, read_footers, write_index, write_part
from rayqc.lake.snapshot import FAILURES, Part, Snapshot
from rayqc.lake.store import generation_of, partition, reading_again
from rayqc.lake.tables import TABLES
from rayqc.storage.location import Location

REBUILT = "rebuilt"
CALIBRATION = "calibration"

_MERGE_FROM_PARTS = 8
_MERGED_BYTES = 32 << 20


def tidy(lake: Location, dataset: str) -> None:
    reading_again(lambda: _tidy(Snapshot(lake, dataset), dataset))


def _tidy(snapshot: Snapshot, dataset: str) -> None:
    if dataset not in snapshot.catalogs:
        return
    lake = snapshot.lake
    folders: dict[str, list[Part]] = defaultdict(list)
    for parts in snapshot.parts.values():
        for part in parts:
            folders[part.path.rpartition("/")[0]].append(part)
    for folder, parts in folders.items():
        footers = {part.path: part.footer for part in parts}
        table = TABLES[folder.partition("/")[0]]
        every_path = {path for part in parts for path in part.footer.keys}
        kept = _kept_keys(parts, every_path if table.is_paid_for else snapshot.catalogs[dataset].absent_paths)
        groups = _groups_to_rewrite(parts, kept, table.is_small)
        for group in groups:
            _rewrite(lake, folder, group, kept)
        if groups:
            listed = lake.list_files(folder)
            fresh = {path: info for path, info in listed.items() if path not in footers and path.endswith(".parquet")}
            footers = {path: footer for path, footer in footers.items() if path in listed} | read_footers(lake, fresh)
        write_index(lake, folder, footers)

    in_use = {part.path for parts in folders.values() for part in parts} | set(snapshot.failure_paths)
    for path in snapshot.files:
        if path.endswith(".parquet") and path not in in_use:
            lake.delete(path)


def _kept_keys(parts: list[Part], absent_paths: set[str]) -> dict[str, set[int]]:
    """Measurements of a file that is only absent are kept: a lost mount must not cost a whole audit."""
    kept = {}
    dormant: set[int] = set()
    for part in parts:
        waiting = {key for path, keys in part.footer.keys.items() if path in absent_paths for key in keys} - dormant
        dormant |= waiting
        kept[part.path] = part.live_keys | waiting
    return kept


def _groups_to_rewrite(parts: list[Part], kept: dict[str, set[int]], merges: bool) -> list[list[Part]]:
    small = [part for part in parts if merges and part.is_whole and part.footer.size < _MERGED_BYTES // 4]
    groups = [[part] for part in parts if len(kept[part.path]) < len(part.footer.all_keys)]
    if len(small) >= _MERGE_FROM_PARTS:
        size = _MERGED_BYTES
        for part in small:
            if size + part.footer.size > _MERGED_BYTES:
                groups.append([])
                size = 0
            groups[-1].append(part)
            size += part.footer.size
    return groups


def _rewrite(lake: Location, folder: str, group: list[Part], kept: dict[str, set[int]]) -> None:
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
        write_part(lake, folder, tables, footer, 1 + max(generation_of(part.path) for part in group))
    for part in group:
        lake.delete(part.path)


def remove_dataset(lake: Location, dataset: str) -> None:
    # The catalog goes first, which takes the dataset out of the views at once.
    for table in (CATALOG, FAILURES, REBUILT, CALIBRATION, *TABLES):
        lake.delete_folder(partition(table, dataset=dataset))
