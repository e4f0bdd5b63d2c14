"""Writes the SQL that puts a lake's files before the views."""

import glob
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import msgspec

from rayqc.judging.rulebook import Value
from rayqc.lake.catalog import CatalogRow, StandIn
from rayqc.lake.decisions import Decision
from rayqc.lake.runs import Failure
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.tables import TABLES
from rayqc.storage.location import Location
from rayqc.storage.tables import arrow_schema, sql_type


def literal(value: str | Value) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''").replace("\0", "") + "'"
    return str(value).lower() if isinstance(value, bool) else f"{float(value)!r}::double"


def among(datasets: Iterable[str]) -> str:
    return f"dataset in ({', '.join(map(literal, datasets)) or 'null'})"


def one_of(episodes: Iterable[int]) -> str:
    """Spelt out, so that a scan skips the files of all others."""
    return f"episode_index in ({', '.join(map(str, map(int, episodes))) or 'null'})"


def file_list(lake: Location, paths: Iterable[str]) -> str:
    # DuckDB takes every path for a pattern.
    root = glob.escape(lake.url) if lake.is_local else lake.url
    return "[" + ", ".join(literal(f"{root}/{path}") for path in paths) + "]"


def no_rows(columns: dict[str, str]) -> str:
    return "select " + ", ".join(f'null::{kind} as "{name}"' for name, kind in columns.items()) + " where false"


def _columns(row_type: type) -> dict[str, str]:
    return {field.name: sql_type(field.type) for field in arrow_schema(row_type)}


def _scan(lake: Location, paths: Sequence[str], partitions: Sequence[str]) -> str:
    types = ", ".join(f"{name}: varchar" for name in partitions)
    return f"select * from read_parquet({file_list(lake, paths)}, hive_partitioning = true, hive_types = {{{types}}})"


def _with_all_columns(row_type: type, partitions: Sequence[str], scans: Iterable[str]) -> str:
    """A column that an older lake lacks reads as null."""
    return " union all by name ".join([no_rows(dict.fromkeys(partitions, "varchar") | _columns(row_type)), *scans])


def stored_table(snapshot: Snapshot, name: str, holding: Collection[int] | None = None) -> str:
    """`holding` narrows it to the parts with those records, which spares opening thousands of others."""
    table = TABLES[name]
    # DuckDB casts a list of files to the first one's types, so each layout is a scan of its own.
    whole: dict[object, list[str]] = defaultdict(list)
    scans = []
    for part in reversed(snapshot.parts[name]):
        if holding is not None and part.live_keys.isdisjoint(holding):
            continue
        if part.is_whole:
            whole[part.footer.layout].append(part.path)
        elif part.live_keys:
            keys = ", ".join(map(str, sorted(part.live_keys)))
            scans.append(f"{_scan(snapshot.lake, [part.path], table.partitions)} where record_key in ({keys})")
    scans += [_scan(snapshot.lake, paths, table.partitions) for paths in whole.values()]
    return _with_all_columns(table.row, table.partitions, scans)


def stored_catalog(snapshot: Snapshot) -> str:
    paths = [catalog.path for catalog in snapshot.catalogs.values()]
    files = file_list(snapshot.lake, paths)
    scans = [f"select * from read_parquet({files}, hive_partitioning = false, union_by_name = true)"]
    return _with_all_columns(CatalogRow, (), scans if paths else [])


def _by_dataset(row_type: type, lake: Location, paths: Sequence[str]) -> str:
    return _with_all_columns(row_type, ("dataset",), [_scan(lake, paths, ("dataset",))] if paths else [])


def stored_failures(snapshot: Snapshot) -> str:
    return _by_dataset(Failure, snapshot.lake, snapshot.failure_paths)


def stored_decisions(snapshot: Snapshot) -> str:
    return _by_dataset(Decision, snapshot.lake, snapshot.decision_paths)


def saved_view(snapshot: Snapshot, files: str) -> str:
    only = among(snapshot.datasets) if snapshot.datasets else "true"
    return f"select * from read_parquet({files}, hive_partitioning = false) where {only}"


def rows_of(row_type: type, rows: Sequence[msgspec.Struct]) -> str:
    shape = msgspec.json.encode([_columns(row_type)]).decode()
    return f"select unnest(from_json({literal(msgspec.json.encode(rows).decode())}, {literal(shape)}), max_depth := 2)"


class _Exception(msgspec.Struct, gc=False):
    record_key: int
    error: str | None


def stored_exceptions(snapshot: Snapshot) -> str:
    """The records that are missing, with no error, or that met damage."""
    missing = [_Exception(key, None) for key in snapshot.missing_keys]
    return rows_of(_Exception, missing + [_Exception(*pair) for pair in snapshot.errors.items()])


def stored_stand_ins(snapshot: Snapshot) -> str:
    return rows_of(StandIn, snapshot.stand_ins)


class _Blinded(msgspec.Struct):
    rule: str
    column_name: str


class _Gap(msgspec.Struct):
    gap: int
    record_keys: list[int]
    blinded: list[_Blinded]


def stored_gaps(snapshot: Snapshot, columns_by_rule: Callable[[], Mapping[str, set[str]]]) -> str:
    """The records that lack the same columns, with the rules that read one of those."""
    gaps = snapshot.gaps
    readers = columns_by_rule() if gaps else {}
    rows = [
        _Gap(
            place, sorted(keys), [_Blinded(rule, name) for rule in readers for name in lacking if name in readers[rule]]
        )
        for place, (lacking, keys) in enumerate(gaps.items())
    ]
    return rows_of(_Gap, rows)
