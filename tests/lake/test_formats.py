"""A lake of each released format opens whole. `formats/write.py` packed it."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

import rayqc
from rayqc.outputs.review.desk import Desk
from tests.support.helpers import column, rows
from tests.support.review import decide, edit

ARCHIVES = sorted(Path(__file__).with_name("formats").glob("*.tar.gz"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name)
def answers(request):
    with tarfile.open(request.param) as archive:
        archive.extractall(filter="data")
    return json.loads(Path("answers.json").read_text())


def assert_answers_hold(answers, **options):
    for query, expected in answers.items():
        assert [list(row) for row in rows(query, **options)] == expected, query


def test_it_opens_unchanged_and_without_its_sources_or_rules(answers):
    before = {path: path.read_bytes() for path in Path("rayqc-lake").rglob("*.*") if path.is_file()}
    for folder in ("first", "second", "rules"):
        shutil.rmtree(folder)
    Path("rayqc.toml").unlink()
    assert_answers_hold(answers)
    assert rayqc.report().stat().st_size
    assert before == {path: path.read_bytes() for path in Path("rayqc-lake").rglob("*.*") if path.is_file()}


def test_it_can_be_reviewed(answers):
    decide(edit(0, "exclude", dataset="first"))
    assert rows("select dataset, episode_index from outcomes where decision = 'exclude'") == [("first", 0)]
    assert len(json.loads(Desk(rayqc.open_lake()).listing())["datasets"]) == 2


def test_a_check_of_one_dataset_from_elsewhere_keeps_every_verdict_and_measures_what_is_new(
    answers, tmp_path, monkeypatch
):
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    lake = tmp_path / "rayqc-lake"
    for name in ("second", "first"):
        audit = rayqc.check(tmp_path / name, lake=lake, episodes=[0])
        assert (audit.run.frames_decoded > 0, audit.changes) == (True, [])
        assert_answers_hold(answers, lake=lake)
    blind = "select distinct rule from coverage where reason like 'the lake lacks%'"
    assert {"channel-swap", "picture-size", "stray-frames"} <= set(column(blind, lake=lake))
    rayqc.check(tmp_path / "first", tmp_path / "second", lake=lake)
    assert_answers_hold(answers, lake=lake)
    assert rayqc.check(tmp_path / "first", tmp_path / "second", lake=lake).run.records_stored == 0
    assert rayqc.export("episodes", lake=lake, dataset="first").episodes == [0, 2]
    assert json.loads((lake / "lake.json").read_text()) == {"format_version": 2}
    assert column(blind, lake=lake) == []


def test_a_dataset_whose_rules_are_lost_stops_no_other_and_does_not_pass(answers):
    shutil.rmtree("rules")
    Path("rayqc.toml").write_text("")
    Path("rayqc.toml").rename("plain.toml")
    assert rayqc.check("second", config="plain.toml").datasets[0].statuses["PASS"] == 2
    assert column("select status from verdicts", dataset="first") == ["UNKNOWN", "FAIL", "UNKNOWN"]
