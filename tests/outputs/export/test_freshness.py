"""An export whose judgement is stale judges again, or refuses and says why."""

import shutil
from pathlib import Path

import pytest

import rayqc
from tests.support.editing import edit_info
from tests.support.helpers import LEFT, TOP, cli, video_of
from tests.support.lakes import darken, small

WAIVERS = "".join(f"[[waivers]]\nrule = '{rule}'\nreason = 'Meant.'\n" for rule in ("black", "exposure", "blur"))
EXPORTS = [["episodes"], ["mask"], ["dataset", "--output", "clean"]]


def assert_refused(message):
    for arguments in EXPORTS:
        result = cli("export", *arguments)
        assert (result.code, result.out, message in result.err) == (2, "", True), result.err
    assert not {"clean", "frame_mask.parquet"} & {path.name for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda root: darken(root, LEFT, 1), "file-000.mp4 has changed since the audit"),
        (lambda root: edit_info(root, fps=15), "info.json has changed since the audit"),
        (lambda root: video_of(root).unlink(), "is gone since the audit"),
        (lambda root: shutil.copy(next(root.glob("data/*/*")), root / "data/chunk-000/a.parquet"), "a.parquet is new"),
        (lambda root: Path("rayqc.toml").write_text("measure.black_level = 90"), "measured with other settings"),
    ],
    ids=["video", "metadata", "gone", "new", "settings"],
)
def test_what_only_a_check_can_mend_is_refused(change, message):
    rayqc.check(root := small("robot"))
    change(root)
    assert_refused(message)


def test_a_missing_shard_is_refused_and_chosen_episodes_are_not(robot, caplog):
    for shard in ("0/3", "2/3"):
        rayqc.check(robot, shard=shard)
    assert_refused("robot has 1 episode not measured (1)")
    rayqc.judge()
    assert_refused("robot has 1 episode not measured (1)")
    rayqc.check(robot, episodes="0,2")
    assert cli("export", "episodes").out == "[0,2]\n"
    rayqc.check(robot, shard="1/3")
    result = cli("export", "episodes")
    assert (result.out, "This export judged again" in result.err) == ("[0,1,2]\n", True)


@pytest.mark.parametrize("withdraw", [lambda path: path.write_text(""), Path.unlink], ids=["emptied", "deleted"])
def test_a_waiver_that_is_withdrawn_keeps_nothing(withdraw):
    darken(root := small("robot"), TOP, 1)
    Path("rayqc.toml").write_text(WAIVERS)
    rayqc.check(root)
    assert rayqc.export("episodes").episodes == [0, 1, 2]
    withdraw(Path("rayqc.toml"))
    assert rayqc.export("episodes").episodes == rayqc.export("dataset", "clean").episodes == [0, 2]


def test_a_list_needs_no_source_and_says_that_it_could_not_look(robot):
    rayqc.check(robot)
    shutil.rmtree(robot)
    result = cli("export", "episodes")
    assert (result.out, "is out of reach" in result.err) == ("[0,1,2]\n", True)
    assert "is gone" in cli("export", "dataset", "--output", "clean").err
