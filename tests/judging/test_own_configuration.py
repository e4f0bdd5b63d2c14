"""A dataset's verdicts follow its own configuration, whatever is run for others, and from wherever."""

import shutil
from pathlib import Path

import pytest

import rayqc
from tests.support.helpers import LEFT, cli, column, rows
from tests.support.lakes import darken, small
from tests.support.signals import recorded, write

WAIVER = "[[waivers]]\nrule = 'black'\nreason = 'Meant.'\n[exposure]\nenabled = false\n[blur]\nenabled = false\n"
FAILED, PASSED = ["PASS", "FAIL", "PASS"], ["PASS"] * 3
RULE = """/* summary = "s"\nremedy = "r"\nneeds = "nothing" */
select dataset, episode_index, 'high' as severity from episodes where {}"""


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    roots = [small(tmp_path_factory.mktemp("sources") / name, seed) for seed, name in enumerate("ab")]
    for root in roots:
        darken(root, LEFT, 1)
    return roots


@pytest.fixture
def lake(tmp_path):
    return tmp_path / "lake"


@pytest.fixture
def go_to(tmp_path, monkeypatch):
    def change(name, configuration=None):
        (tmp_path / name).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / name)
        if configuration is not None:
            Path("rayqc.toml").write_text(configuration)

    return change


def saved(lake, dataset):
    return column("select status from verdicts", lake=lake, dataset=dataset)


def test_settings_for_one_dataset_leave_the_others_alone(sources, lake):
    rayqc.check(sources[0], lake=lake)
    assert rayqc.check(sources[1], lake=lake, settings=["black.enabled=false"]).changes == []
    assert (saved(lake, "a"), saved(lake, "b")) == (FAILED, ["PASS", "WARN", "PASS"])
    rayqc.judge(lake=lake, dataset="a", preset="reference")
    assert (saved(lake, "a"), saved(lake, "b")) == (FAILED, ["PASS", "WARN", "PASS"])
    rayqc.judge(lake=lake)
    assert saved(lake, "b") == FAILED


def test_the_working_folder_changes_nothing(sources, lake, go_to, caplog):
    go_to("first", WAIVER)
    rayqc.check(sources[0], lake=lake)
    for folder, configuration in [("bare", None), ("second", "[black]\nmax_gap_s = 1")]:
        go_to(folder, configuration)
        rayqc.check(sources[1], lake=lake)
        rayqc.judge(lake=lake)
        rayqc.check(sources[0], lake=lake)
        assert (saved(lake, "a"), saved(lake, "b")) == (PASSED, FAILED)
    assert "a keeps its own configuration" in caplog.text
    go_to("first")
    assert rayqc.export("episodes", lake=lake, dataset="b").episodes == [0, 2]
    rayqc.judge(lake=lake, dataset="b", config="rayqc.toml")
    assert saved(lake, "b") == PASSED


def test_an_export_never_takes_the_waivers_of_the_folder_that_it_runs_in(sources, lake, go_to):
    rayqc.check(sources[0], lake=lake)
    go_to("other", WAIVER)
    assert rayqc.export("episodes", lake=lake).episodes == [0, 2]


def test_the_lakes_copy_stands_where_the_files_are_out_of_reach(sources, lake, go_to, tmp_path):
    go_to("job", "rule_folders = ['rules']\n" + WAIVER)
    Path("rules").mkdir()
    Path("rules/mine.sql").write_text(RULE.format("episode_index = 2"))
    rayqc.check(sources[0], lake=lake)
    go_to("laptop")
    shutil.rmtree(tmp_path / "job")
    rayqc.check(*sources, lake=lake)
    assert (saved(lake, "a"), saved(lake, "b")) == (["PASS", "PASS", "FAIL"], FAILED)
    go_to("laptop", "")
    assert "Run `rayqc judge` to take this one" in cli("export", "episodes", "--lake", lake, "--dataset", "a").err
    rayqc.judge(lake=lake)
    assert saved(lake, "a") == FAILED


def test_rules_of_one_name_stay_with_their_datasets_and_a_broken_one_stops_no_other(sources, lake, go_to):
    for root, condition in zip(sources, ("episode_index = 0", "episode_index = 2"), strict=True):
        go_to(root.name, "rule_folders = ['.']")
        Path("mine.sql").write_text(RULE.format(condition))
        rayqc.check(root, lake=lake)
    assert rows("select dataset, episode_index from findings where rule = 'mine'", lake=lake) == [("a", 0), ("b", 2)]
    Path("mine.sql").write_text(RULE.format("no_such_column"))
    with pytest.raises(rayqc.RayqcError, match="no_such_column"):
        rayqc.check(sources[1], lake=lake)
    rayqc.check(sources[0], lake=lake)
    assert saved(lake, "b") == ["UNKNOWN", "FAIL", "UNKNOWN"]
    for command in (["judge"], ["export", "episodes"]):
        assert "no_such_column" in cli(*command, "--lake", lake, "--dataset", "b").err


def test_a_rule_that_compares_datasets_says_when_it_changes_another():
    Path("rayqc.toml").write_text("[signals]\nrobot = 'one'")
    rayqc.check(write("few", [{key: 57.3 * values for key, values in recorded(0).items()}]))
    result = cli("check", write("many", [recorded(episode) for episode in range(1, 6)]))
    assert "Verdicts of few changed too (1, by extreme-value)" in result.err
    assert "few: PASS -> FAIL" in result.out
    assert rayqc.export("episodes", dataset="few", strict=True, settings={"blur.max_gap_s": 1}).episodes == []
