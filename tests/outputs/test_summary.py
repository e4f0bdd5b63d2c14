import shutil

import pytest
from msgspec.structs import replace

import rayqc
from tests.support.editing import edit_episodes
from tests.support.helpers import TOP, cli, statuses
from tests.support.lakes import darken, small
from tests.support.signals import homed, write


def session(name, numbers, shifted=()):
    shutil.rmtree(name, ignore_errors=True)
    episodes = [homed(number) for number in numbers]
    for number, vectors in zip(numbers, episodes, strict=True):
        for values in vectors.values():
            values[:, 2] += 3 * (number in shifted)
    root = write(name, episodes)
    edit_episodes(root, lambda row: row | {"tasks": ["Stack."], "Operator's": "AB"[row["episode_index"] > 5]})
    info = root / "meta/info.json"
    info.write_text(info.read_text().replace("{", '{"robot_type": "arm", ', 1))
    return root


@pytest.mark.parametrize(("by", "name"), [("operator's", "B"), ("batch", "In episodes 6 to 7, the zero of")])
def test_the_worst_group_comes_first(by, name):
    worst, best = rayqc.check(session("robot", range(8), [6, 7]), by=by).datasets[0].groups
    assert worst.name.startswith(name)
    assert (worst.statuses, worst.rules, best.statuses) == ({"WARN": 2}, ["other-convention"], {"PASS": 6})


def test_judge_groups_by_task():
    rayqc.check(session("robot", range(8), [6, 7]))
    assert any("Stack." in line and "6 PASS, 2 WARN" in line for line in cli("judge", "--by", "task").out.splitlines())


def test_an_unknown_field_is_refused_before_any_work(tmp_path):
    result = cli("check", session("robot", range(3)), "--by", "operators")
    assert (result.code, "Operator's" in result.err, (tmp_path / "rayqc-lake").exists()) == (2, True, False)


def test_a_new_batch_is_told_once():
    assert rayqc.check(session("robot", range(6))).new_batches == []
    assert (
        "differ from those that the lake held of robot. robot: In episodes 6 to 7"
        in cli("check", session("robot", range(8), [6, 7])).out
    )
    assert rayqc.check(session("robot", range(9), [6, 7])).new_batches == []


@pytest.mark.parametrize(("count", "odd"), [(2, "second"), (9, "first")])
def test_another_dataset_of_the_rig_is_compared_and_no_verdict_changes(count, odd):
    rayqc.check(session("first", range(6)))
    audit = rayqc.check(session("second", range(6, 6 + count), range(99)))
    assert [(each.dataset, each.is_held, each.is_judged) for each in audit.new_batches] == [
        (odd, odd == "first", False)
    ]
    assert (statuses(audit), audit.changes) == (["PASS"] * count, [])


def test_only_a_new_fault_fails_a_job_that_keeps_its_lake():
    darken(root := small("robot"), TOP, 0)
    assert rayqc.check(root).exit_code("new") == 1
    again = rayqc.check(root)
    assert (again.exit_code("new"), again.exit_code()) == (0, 1)
    darken(root, TOP, 2)
    assert cli("check", root, "--fail-on", "new").code == 1
    known = again.datasets[0]
    assert [replace(known, is_loadable=False, was_loadable=was).fails("new") for was in (True, False)] == [True, False]
