"""Totals, exports, the exit code and calibration follow what a person decided."""

import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from tests.support.exports import data, spans
from tests.support.helpers import SMALL, TOP, cli, column, rows, statuses
from tests.support.literal import evaluate
from tests.support.review import decide, edit

LENGTHS = [150] * 4
PLANTED = [Fault("black", 1, TOP, 60, 90), Fault("underexposure", 2, TOP, 40, 80)]
BLACK = {"subject": "finding", "rule": "black", "camera": TOP, "start_frame": 60, "end_frame": 90}
DARK = {"subject": "finding", "rule": "exposure", "variant": "dark", "camera": TOP, "start_frame": 40, "end_frame": 80}


def filmed(root, lengths=LENGTHS, faults=PLANTED):
    return generate(root, lengths, faults, cameras=["top"], size=SMALL)


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """PASS, FAIL, WARN, PASS."""
    root = filmed(tmp_path_factory.mktemp("decisions") / "robot")
    rayqc.check(root, lake=root.with_name("lake"))
    return root


@pytest.fixture
def source(audited):
    shutil.copytree(audited.with_name("lake"), "rayqc-lake")
    return audited


def test_totals_lists_and_the_exit_code_follow_and_the_advice_stays(source):
    decide(edit(1, "keep"), edit(3, "exclude"))
    assert cli("export", "episodes")[1:] == ("[0,1,2]\n", "")
    assert rows("select recommendation, decision from outcomes where episode_index = 1") == [("exclude", "keep")]
    assert rows("select round(3600 * keep_hours), round(3600 * exclude_hours) from datasets") == [(10, 5)]
    assert rayqc.check(source).exit_code() == 1
    decide(edit(3, None))
    audit = rayqc.check(source)
    assert (audit.exit_code(), audit.exit_code("review"), round(audit.datasets[0].usable_hours * 3600)) == (0, 1, 20)
    Path("mine.csv").write_text("episode_index,decision\n1,exclude\n")
    assert rayqc.export("episodes", decisions="mine.csv").episodes == [0, 2, 3]


def test_a_dismissed_finding_counts_no_more_and_hides_no_other(source):
    decide(edit(1, "dismiss", **BLACK), edit(2, "dismiss", **DARK))
    assert rows("select status, reasons from verdicts")[1:3] == [("WARN", ["exposure"]), ("PASS", [])]
    assert statuses(rayqc.judge(settings={"exposure.min_duration_s": 0.6})) == ["PASS", "WARN", "PASS", "PASS"]


@pytest.mark.parametrize(
    ("found", "holds"),
    [
        ({}, True),
        ({"start_frame": 38, "end_frame": 83}, True),
        ({"end_frame": 120}, False),
        ({"variant": "bright"}, False),
        ({"camera": "other"}, False),
        ({"kind": "unmeasured"}, False),
    ],
)
def test_a_decision_follows_its_finding_only_through_small_changes(found, holds):
    place = {"episode_index": 0} | {name: value for name, value in DARK.items() if name != "subject"}
    decisions = [place | {"subject": "finding", "value": "dismiss", "holds": True}]
    query = "select decision is not null from reviewed_findings"
    assert evaluate(query, findings=[place | found], decisions=decisions) == [(holds,)]


def test_cuts_and_corrected_tasks_reach_the_dataset_and_the_mask(source):
    decide(
        edit(0, "cut", "cut", variant="a", cut_start=50, cut_end=70),
        edit(1, "cut", **BLACK, cut_start=56, cut_end=100),
        edit(1, "keep"),
        edit(2, "cut", **DARK, cut_start=50, cut_end=60),
        edit(3, "=Wipe the table.", "task"),
    )
    rayqc.export("dataset", "clean")
    cut = [(0, 0, 50), (0, 70, 150), (1, 0, 56), (1, 100, 150), (2, 0, 50), (2, 60, 150), (3, 0, 150)]
    assert spans("clean") == cut
    tasks = pq.read_table("clean/meta/episodes")["tasks"].to_pylist()
    assert (tasks[-1], tasks[0] != tasks[-1], set(data("clean")["task_index"][-150:])) == (
        ["=Wipe the table."],
        True,
        {2},
    )
    mask = pq.read_table(rayqc.export("mask").output).to_pylist()
    usable = [(row["episode_index"], row["frame_index"]) for row in mask if not row["is_bad"]]
    assert usable == [(episode, row) for episode, start, end in cut for row in range(start, end)]
    assert "4 episodes (0-3) kept with a cut or a corrected task" in cli("export", "episodes").err
    assert column("select round(30 * usable_s) from outcomes") == [130, 106, 140, 150]


def test_decisions_are_marked_when_their_episode_changes_and_not_when_its_file_grows():
    rayqc.check(filmed(Path("robot")))
    decide(edit(0, "exclude"), edit(1, "keep"), edit(2, "dismiss", **DARK), edit(3, "keep"))
    shutil.rmtree("robot")
    filmed(Path("robot"), [*LENGTHS, 90], [Fault("blur", 0, TOP, 9, 60), Fault("black", 1, TOP, 9, 140), PLANTED[1]])
    result = cli("check", "robot")
    assert (result.code, "Changed since you reviewed them: 0-1." in result.out) == (1, True)
    assert rows("select status, decision, has_stale_decision from outcomes")[:4] == [
        ("WARN", "exclude", True),
        ("FAIL", None, True),
        ("PASS", None, False),
        ("PASS", "keep", False),
    ]
    assert cli("export", "episodes").out == "[2,3,4]\n"


def test_dismissed_findings_are_sound_footage_to_calibration(source):
    def precision(**options):
        sweeps = rayqc.calibrate(**options).sweeps
        points = next(each.points for each in sweeps if each.setting == "exposure.max_peak_gray")
        return next(point.precision for point in points if point.value == 42)

    Path("mine.csv").write_text("episode_index,rule,start_frame,end_frame\n1,dark,60,90\n")
    assert precision(labels="mine.csv") == 1
    decide(edit(2, "dismiss", **DARK))
    assert precision(labels="mine.csv") == pytest.approx(30 / 70)
    assert precision(trials=1, codec="h264") < 0.8
