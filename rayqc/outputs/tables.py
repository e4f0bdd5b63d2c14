"""Writes a query's result as CSV, JSON or Parquet."""

import shutil
import sys
import tempfile
from pathlib import Path

import duckdb

from rayqc.errors import RayqcError, StorageError
from rayqc.judging.relations import literal
from rayqc.storage.location import replacing
from rayqc.storage.reader import describe_failure

FILE_FORMATS = {".csv": "csv", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet"}
# More than there are views, so that `show tables` is whole.
_ROWS_IN_A_TABLE = 500
_COPY_OPTIONS = {
    "csv": "format csv",
    "json": "format json, array true",
    "jsonl": "format json",
    "parquet": "format parquet",
}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in FILE_FORMATS:
        raise RayqcError(f"Cannot tell the format of {path}. End it in {', '.join(FILE_FORMATS)}.")
    return FILE_FORMATS[path.suffix.lower()]


def write_relation(relation: duckdb.DuckDBPyRelation, path: Path, file_format: str) -> None:
    columns = ", ".join(
        f"{_safe_value(f'#{place}', str(kind), file_format)} as {_quoted(name)}"
        for place, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1)
    )
    try:
        with replacing(path) as draft:
            copy = f"copy (select {columns} from result) to {literal(str(draft))} ({_COPY_OPTIONS[file_format]})"
            relation.query("result", copy)
    except FileNotFoundError:
        raise
    except OSError as error:
        raise StorageError(describe_failure(str(path), error)) from error


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _safe_value(column: str, kind: str, file_format: str) -> str:
    if file_format == "csv" and kind == "VARCHAR":
        # A spreadsheet would run it as a formula.
        return rf"regexp_replace({column}, '^([=+\-@\t\r])', '''\1')"
    if file_format.startswith("json") and kind in ("DOUBLE", "FLOAT"):
        return f"if(isfinite({column}), {column}, null)"
    return column


def print_relation(relation: duckdb.DuckDBPyRelation, file_format: str | None) -> None:
    if file_format:
        with tempfile.TemporaryDirectory(prefix="rayqc-") as folder:
            path = Path(folder) / "result"
            write_relation(relation, path, file_format)
            with path.open(encoding="utf-8", newline="") as written:
                shutil.copyfileobj(written, sys.stdout)
        return

    from rayqc.outputs.terminal.text import console, counted, plain, table

    rows = relation.limit(_ROWS_IN_A_TABLE + 1).fetchall()
    grid = table(*relation.columns)
    for row in rows[:_ROWS_IN_A_TABLE]:
        grid.add_row(*(plain(f"{value:.6g}" if isinstance(value, float) else value) for value in row))
    out = console()
    # A wide result runs past the edge, for a pager, before its cells are squeezed to slivers.
    out.width = max(out.width, 24 * len(relation.columns)) if out.is_terminal else 10_000
    out.print(grid)
    is_cut = len(rows) > _ROWS_IN_A_TABLE
    note = (
        f"The first {_ROWS_IN_A_TABLE} rows. --format csv or --output FILE gives all."
        if is_cut
        else counted(len(rows), "row")
    )
    print(note, file=sys.stderr)
