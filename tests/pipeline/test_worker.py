import json
from pathlib import Path

import pyarrow as pa

import rayqc
from rayqc.config import Given
from rayqc.datasets.sources import LooseOptions
from rayqc.judging.config import Config
from rayqc.measure import containers
from rayqc.pipeline.audit import plan_datasets, read_sources
from rayqc.pipeline.blocks import from_block, to_blocks
from rayqc.pipeline.plan import group_records
from rayqc.storage.location import Location
from tests.support.helpers import LEFT, cli, column


def test_a_bug_keeps_its_traceback_is_not_tried_again_and_stops_nothing_else(robot, monkeypatch):
    calls = []

    def faulty_measurer(file, record):
        calls.append(record.path)
        return 1 / 0

    monkeypatch.setattr(containers, "measure_container", faulty_measurer)
    result = cli("check", robot)
    assert (result.code, len(calls)) == (2, 2)
    assert "in faulty_measurer" in result.err and "ZeroDivisionError" in result.err
    assert "bug in rayqc" in result.err and "again" not in result.err
    assert "in faulty_measurer" in json.loads(next(Path("rayqc-lake/runs").iterdir()).read_text())["tracebacks"][0]
    assert column(f"select count(*) from frame_metrics where camera = '{LEFT}'") == [144]
    assert column("select distinct status from verdicts") == ["UNKNOWN"]
    assert "Report the bug" in column("select remedy from findings where rule = 'not-measured'")[0]
    monkeypatch.undo()
    monkeypatch.chdir(robot.parent)
    assert rayqc.check(robot).errors == []


def test_records_travel_as_typed_rows(pristine):
    (source,), _ = read_sources(Location("lake"), {"robot": Location(pristine)}, LooseOptions())
    ((_, records),) = plan_datasets([source], {"robot": Config(Given())})
    batches = group_records(source, records, source.root)
    blocks = list(to_blocks(batches))
    assert [len(block) for block in blocks] == [len(batch.records) for batch in batches]
    assert len({block.schema for block in blocks}) == 1
    assert all(pa.types.is_struct(kind) or pa.types.is_string(kind) for kind in blocks[0].schema.types)
    assert [(b.folder, b.records) for b in map(from_block, blocks)] == [(b.folder, b.records) for b in batches]
