"""Evaluates a rule or a view on literal rows."""

import tempfile
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from rayqc.calibration.demo.dataset import generate
from rayqc.config import ConfigRequest
from rayqc.judging.config import Config
from rayqc.judging.relations import file_list
from rayqc.judging.rulebook import Rulebook, layers
from rayqc.judging.session import Session
from rayqc.lake.snapshot import Snapshot
from rayqc.storage.location import Location
from tests.support.helpers import measure_only

DATASET = "d"


def session_on(lake, saved=None, **options):
    return Session(Snapshot(lake), {DATASET: Config(ConfigRequest(**options).given)}, saved)


@cache
def _template():
    """A lake with one dataset, the columns of every view, and an empty file for each staging view."""
    folder = tempfile.TemporaryDirectory(prefix="literal-")
    root = Path(folder.name)
    measure_only(generate(root / DATASET, [5], cameras=[]), lake=root / "lake")
    lake, views = Location(root / "lake"), [name for name, sql in Rulebook().views.items() if "create macro" not in sql]
    with session_on(lake) as session:
        schemas = {
            name: session.query(f"from {name} limit 0").to_arrow_table().schema for name in [*views, "rule_findings"]
        }
    empty = {name: _saved(root, name, schemas[name], []) for name in views if layers()[name] == "staging"}
    return folder, lake, schemas, empty


def _saved(folder, name, schema, rows):
    assert not (unknown := {key for row in rows for key in row} - set(schema.names)), f"{name} has no {unknown}"
    table = pa.Table.from_pylist([{"dataset": DATASET} | row for row in rows], schema)
    pq.write_table(table, Path(folder, f"{name}.parquet"))
    return file_list(Location(folder), [f"{name}.parquet"])


def evaluate(query, settings=None, preset=None, **views):
    """The query's rows as tuples. Each keyword is a view, given as a list of dicts.

    A column that is left out is null, and `dataset` is "d". A staging view that is not given is empty, and any other is
    evaluated from its SQL.
    """
    _, lake, schemas, empty = _template()
    with tempfile.TemporaryDirectory() as folder:
        saved = empty | {name: _saved(folder, name, schemas[name], rows) for name, rows in views.items()}
        with session_on(lake, saved, overrides=settings, preset=preset) as session:
            return [tuple(row.values()) for row in session.rows(query)]


def detect(rule, columns="episode_index, variant, severity", **given):
    """What one rule finds by itself, before waivers and arbitration."""
    return evaluate(f"select {columns} from rule_{rule.replace('-', '_')} order by all", **given)
