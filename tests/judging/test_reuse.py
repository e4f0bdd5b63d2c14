"""A judgement that builds on the one before equals one made from nothing."""

import random
import re
import shutil
from pathlib import Path

import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.judging.judgement import SAVED_VIEWS
from rayqc.judging.session import Session
from tests.support.helpers import SMALL, column

LAKE = Path("rayqc-lake")
CHANGES = [
    {"blur.max_lap_var": 1e5},
    {"cameras.top.black.enabled": False},
    {"black.min_duration_s": 30},
    {"cameras.left.ignored": True},
    {"clip-pictures.min_clear_change": 1},
    {"joint-lags.min_correlation": 1},
    {"action-state-mismatch.max_lag_s": 0},
    {"camera-arm-motion.min_frames": 91},
]


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reuse")
    source = generate(folder / "sound", [90, 96, 93], cameras=["top", "left"], size=SMALL)
    rayqc.inject(source, folder / "robot", "black", episodes=[1], start=10, end=50)
    rayqc.check(folder / "robot", lake=folder / "lake")
    return folder / "lake"


@pytest.fixture(autouse=True)
def own_lake(judged, in_own_folder):
    shutil.copytree(judged, LAKE)


@pytest.fixture
def made(monkeypatch):
    """The statements that run."""
    statements, execute = [], Session._execute
    monkeypatch.setattr(Session, "_execute", lambda *given: statements.append(given[2].sql) or execute(*given))
    return statements


def saved(lake):
    tables = {view: rayqc.sql(f"from {view} order by all", lake=lake) for view in SAVED_VIEWS}
    return {view: (table.schema, table.to_pylist()) for view, table in tables.items()}


def test_any_run_of_changes_ends_where_a_first_judgement_does():
    dice = random.Random(0)
    changes = dice.sample(CHANGES, len(CHANGES))
    for turn, preset in enumerate(["default", "default", "reference", "default"]):
        options = {"settings": changes[2 * turn] | changes[2 * turn + 1], "preset": preset}
        shutil.copytree(LAKE, fresh := f"fresh-{turn}", ignore=shutil.ignore_patterns("judgements"))
        rayqc.judge(lake=fresh, **options)
        rayqc.judge(**options)
        assert saved(LAKE) == saved(fresh), options


def test_only_the_rule_of_a_changed_setting_runs_again(made):
    # The statements name the lake's files, which have moved.
    rayqc.judge(settings={"black.min_duration_s": 20})
    for duration_s, expected in ((30, []), (0.2, ["black"])):
        made.clear()
        rayqc.judge(settings={"black.min_duration_s": duration_s})
        assert re.findall(r"create or replace table (rule_\w+)", " ".join(made)) == ["rule_black", "rule_findings"]
        assert column("select distinct rule from findings where rule = 'black'") == expected


def test_a_query_with_other_settings_builds_on_the_judgement_too(made):
    rayqc.judge(settings={"black.min_duration_s": 20})
    made.clear()
    assert len(rayqc.sql("from findings where rule = 'black'", settings={"black.min_duration_s": 0.2})) == 1
    assert re.findall(r"create or replace table (rule_\w+)", " ".join(made)) == ["rule_black", "rule_findings"]


def test_a_changed_rule_of_the_users_runs_again():
    Path("rules").mkdir()
    Path("rayqc.toml").write_text('rule_folders = ["rules"]')
    for episode in (0, 2):
        header = '/*\nsummary = "Mine."\nremedy = "None."\n*/\n'
        query = f"select dataset, episode_index, 'medium' as severity from episodes where episode_index = {episode}"
        Path("rules/mine.sql").write_text(header + query)
        rayqc.judge()
        assert column("select episode_index from findings where rule = 'mine'") == [episode]
    Path("rayqc.toml").write_text("")
    rayqc.judge()
    assert column("select rule from rule_findings where rule = 'mine'") == []
