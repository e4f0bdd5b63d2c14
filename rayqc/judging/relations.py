"""Writes the SQL that puts a lake's files and a configuration before the views."""

import glob
from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from rayqc.judging.config import Config, Threshold, Waiver
from rayqc.judging.rulebook import Rule, Value
from rayqc.lake.catalog import CatalogRow
from rayqc.lake.runs import Failure
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.tables import TABLES
from rayqc.storage.location import Location
from rayqc.storage.tables import arrow_schema, sql_type

FINDING_COLUMNS = {
    "dataset": "varchar",
    "episode_index": "bigint",
    "camera": "varchar",
    "dimension": "varchar",
    "variant": "varchar",
    "kind": "varchar",
    "severity": "varchar",
    "start_frame": "bigint",
    "end_frame": "bigint",
    "start_ns": "bigint",
    "end_ns": "bigint",
    "bad_frames": "bigint",
    "message": "varchar",
    "path": "varchar",
    "loader_effect": "varchar",
    "tolerance_s": "double",
    "correction": "varchar",
}


def literal(value: str | Value) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''").replace("\0", "") + "'"
    return str(value).lower() if isinstance(value, bool) else f"{float(value)!r}::double"


def file_list(lake: Location, paths: Iterable[str]) -> str:
    # DuckDB takes every path for a pattern.
    root = glob.escape(lake.url) if lake.is_local else lake.url
    return "[" + ", ".join(literal(f"{root}/{path}") for path in paths) + "]"


def _no_rows(columns: dict[str, str]) -> str:
    return "select " + ", ".join(f'null::{kind} as "{name}"' for name, kind in columns.items()) + " where false"


def _columns(row_type: type) -> dict[str, str]:
    return {field.name: sql_type(field.type) for field in arrow_schema(row_type)}


def _scan(lake: Location, paths: Sequence[str], partitions: Sequence[str]) -> str:
    types = ", ".join(f"{name}: varchar" for name in partitions)
    return f"select * from read_parquet({file_list(lake, paths)}, hive_partitioning = true, hive_types = {{{types}}})"


def _with_all_columns(row_type: type, partitions: Sequence[str], scans: Iterable[str]) -> str:
    """A column that an older lake lacks reads as null."""
    return " union all by name ".join([_no_rows(dict.fromkeys(partitions, "varchar") | _columns(row_type)), *scans])


def stored_table(snapshot: Snapshot, name: str) -> str:
    table = TABLES[name]
    # DuckDB casts a list of files to the first one's types, so each version is a scan of its own.
    whole: dict[int, list[str]] = defaultdict(list)
    scans = []
    for part in reversed(snapshot.parts[name]):
        if part.is_whole:
            whole[part.footer.version].append(part.path)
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


def stored_failures(snapshot: Snapshot) -> str:
    paths = snapshot.failure_paths
    return _with_all_columns(Failure, ("dataset",), [_scan(snapshot.lake, paths, ("dataset",))] if paths else [])


def saved_view(snapshot: Snapshot, path: str) -> str:
    only = "true" if snapshot.dataset is None else f"dataset = {literal(snapshot.dataset)}"
    return f"select * from read_parquet({file_list(snapshot.lake, [path])}, hive_partitioning = false) where {only}"


def rows_of(row_type: type, rows: Sequence[msgspec.Struct]) -> str:
    shape = msgspec.json.encode([_columns(row_type)]).decode()
    return (
        f"select unnest(from_json({literal(msgspec.json.encode(rows).decode())}, {literal(shape)}), recursive := true)"
    )


class _Exception(msgspec.Struct, gc=False):
    record_key: int
    error: str | None


def unusual_records(snapshot: Snapshot) -> str:
    """The records that are missing, with no error, or that met damage."""
    missing = [_Exception(key, None) for key in snapshot.missing_keys]
    return rows_of(_Exception, missing + [_Exception(*pair) for pair in snapshot.errors.items()])


class _RuleRow(msgspec.Struct):
    rule: str
    summary: str
    remedy: str
    needs: str


def rules(config: Config) -> str:
    rows = [
        _RuleRow(rule.name, rule.summary, " ".join(rule.remedy.split()), rule.needs)
        for rule in config.rulebook.rules.values()
    ]
    return rows_of(_RuleRow, rows)


def waivers(config: Config) -> str:
    return rows_of(Waiver, config.waivers)


def setting(config: Config, rule: Rule, name: str) -> str:
    """An expression over `dataset` and `camera`. With no particular values it is a constant, which scans can use."""
    expression = literal(rule.values(config.preset)[name])
    cases: list[str] = []
    for threshold in config.thresholds:
        if (threshold.rule, threshold.setting) == (rule.name, name):
            if threshold.dataset is None and threshold.camera is None:
                expression, cases = literal(threshold.value), []
            else:
                cases.insert(0, f"when {_applies(threshold)} then {literal(threshold.value)}")
    return f"case {' '.join(cases)} else {expression} end" if cases else expression


def _applies(threshold: Threshold) -> str:
    conditions = [] if threshold.dataset is None else [f"dataset = {literal(threshold.dataset)}"]
    if threshold.camera is not None:
        conditions.append(f"ends_with('.' || camera, {literal('.' + threshold.camera)})")
    return " and ".join(conditions)


def rule_switches(config: Config) -> str:
    """A macro's body: whether the rule named `rule` runs for `dataset` and `camera`."""
    switchable = (rule for rule in config.rulebook.rules.values() if "enabled" in rule.settings)
    cases = ((rule.name, setting(config, rule, "enabled")) for rule in switchable)
    return (
        "case when false then true "
        + " ".join(f"when rule = {literal(name)} then {case}" for name, case in cases if case != "true")
        + " else true end"
    )


def rule_findings(config: Config, rule: Rule) -> str:
    enabled = setting(config, rule, "enabled") if "enabled" in rule.settings else "true"
    if enabled == "false":
        return _no_rows(FINDING_COLUMNS)
    # Columns beyond those of a finding stay, for queries and for rules that build on this one.
    return f"select * from ({_no_rows(FINDING_COLUMNS)} union all by name (\n{rule.sql}\n)) where {enabled}"


def all_findings(config: Config) -> str:
    columns = ", ".join(FINDING_COLUMNS)
    rules = config.rulebook.rules.values()
    return " union all ".join(
        f"select {literal(rule.name)} as rule, {columns} from rule_{rule.identifier}" for rule in rules
    )
