import shutil
from pathlib import Path

import numpy as np
import pytest

import rayqc
from benchmarks.export_cutting import wrong_pictures
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from tests.support.editing import edit_episodes, edit_rows, marked
from tests.support.exports import assert_rows_keep_their_frames, data, origins, pictures, spans
from tests.support.helpers import LEFT, SMALL, TOP, cli, faults, read_video, rows, video_of, write_video
from tests.support.varied import add_language, add_scores

PLANTED = [
    Fault("black", 1, TOP, 60, 90),
    Fault("underexposure", 2, TOP, 20, 61),
    Fault("underexposure", 3, TOP, 45, 81),
]


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """PASS, FAIL, WARN, WARN, PASS."""
    root = generate(tmp_path_factory.mktemp("cut") / "robot", [150] * 5, PLANTED, cameras=["top"], size=SMALL)
    add_scores(root, [150] * 5)
    add_language(root, 750)
    rayqc.check(root, lake=root.with_name("lake"))
    return root


@pytest.fixture
def source(audited):
    shutil.copytree(audited.with_name("lake"), "rayqc-lake")
    return audited


def test_flagged_stretches_are_cut_and_short_pieces_dropped_without_encoding(source):
    exported = rayqc.export("dataset", "clean")
    assert spans("clean") == [(0, 0, 150), (2, 64, 150), (3, 0, 42), (3, 84, 150), (4, 0, 150)]
    assert (exported.episodes, exported.clips_encoded_again) == ([0, 2, 3, 4], 0)
    before = data(source)["action"]
    assert data("clean")["action"] == [before[150 * episode + row] for episode, row in origins("clean")]
    assert np.array_equal(pictures("clean", 3), pictures(source, 3)[84:])
    rayqc.check("clean", lake="again")
    assert faults(lake="again") == []


def test_the_account_adds_up_to_the_source(source):
    said = " ".join(cli("export", "dataset", "--output", "clean").out.split())
    for line in (
        "Kept 4 episodes 0.27 min",
        "Cut 2 episodes 0.06 min exposure 2",
        "Left out 1 episode 0.08 min black 1",
    ):
        assert line in said
    account = rayqc.export("dataset", "whole", whole=True).account
    assert (account.still_flagged.causes, account.cut.episodes) == ({"exposure": 2}, 0)
    assert account.kept.minutes + account.left_out.minutes == pytest.approx(750 / 30 / 60)


def test_salvage_strict_and_decisions(source):
    rayqc.export("dataset", "salvaged", salvage=True)
    assert [span for span in spans("salvaged") if span[0] == 1] == [(1, 0, 57), (1, 94, 150)]
    assert rayqc.export("dataset", "strict", strict=True).episodes == [0, 4]
    Path("mine.csv").write_text("episode_index,decision\n1,exclude\n3,keep")
    account = rayqc.export("dataset", "decided", salvage=True, decisions="mine.csv").account
    assert spans("decided") == [(0, 0, 150), (2, 64, 150), (3, 0, 150), (4, 0, 150)]
    assert (account.still_flagged.episodes, account.left_out.causes) == (1, {"your decision": 1})


def test_a_waived_fault_is_not_cut(source):
    Path("waiver.toml").write_text(
        '[[waivers]]\nrule = "exposure"\nepisodes = [3]\nreason = "The lamp is meant to dim."'
    )
    rayqc.export("dataset", "clean", config="waiver.toml")
    assert (3, 0, 150) in spans("clean")


def test_scores_and_annotations_follow_a_cut(source):
    rayqc.export("dataset", "clean")
    scores, came_from = data("clean", "scores"), origins("clean")
    assert scores["progress"] == [came_from[index][1] / 10 for index in scores["index"]]
    first_row = came_from.index((2, 64))
    times = [said["timestamp"] for said in data("clean")["language_persistent"][first_row]]
    assert times == pytest.approx([-64 / 30, 2.5 - 64 / 30], abs=1e-6)


def test_a_cut_in_long_gop_video_encodes_only_its_own_pieces(tmp_path):
    root = marked(tmp_path / "source", (120,))
    frames = list(read_video(video_of(root, LEFT)))
    frames[50:70] = [np.zeros_like(frames[0])] * 20
    write_video(video_of(root, LEFT), frames, "h264-long")
    rayqc.check(root)
    assert 1 <= rayqc.export("dataset", "clean", salvage=True).clips_encoded_again <= 2
    assert len(origins("clean")) > 85
    assert_rows_keep_their_frames(Path("clean"))


def test_pauses_are_trimmed_but_never_a_grippers_key_frame(tmp_path):
    def pausing(row):
        frame = row["frame_index"]
        moved = np.interp(frame, [0, 90, 150, 390, 450], [0, 0, 2, 2, 4])
        state = [*np.sin(moved + np.arange(6)), float(np.interp(frame, [268, 272], [1, 0]))] * 2
        return row | {"observation.state": state, "action": state}

    root = marked(tmp_path / "source", (450,))
    edit_rows(root, pausing)
    rayqc.check(root)
    rayqc.export("dataset", "untrimmed")
    assert spans("untrimmed") == [(0, 0, 450)]
    assert rayqc.export("dataset", "clean", trim_idle=True).account.cut.causes == {"idle": 1}
    kept = {row for _, row in origins("clean")}
    key_frames = {row for (row,) in rows("select frame_index from frame_mask where is_key_frame")}
    assert key_frames and {*key_frames, *range(90, 150), *range(390, 450)} <= kept
    assert (kept.isdisjoint([*range(70), *range(170, 245), *range(295, 370)]), len(spans("clean"))) == (True, 3)
    assert_rows_keep_their_frames(Path("clean"))


def test_a_picture_that_is_encoded_again_is_not_blended_with_its_neighbours(real, tmp_path):
    """AV1 that went through one more encode has near-still stretches in which only a blend shows."""
    source = shutil.copytree(real / "cr5-v21", tmp_path / "one", copy_function=shutil.copyfile)
    edit_episodes(source, lambda row: row if row["episode_index"] == 7 else None)
    rayqc.inject(source, tmp_path / "planted", "none", codec="av1")
    rayqc.check("planted")
    rayqc.export("dataset", "clean")
    wrong, total = wrong_pictures(tmp_path / "planted", tmp_path / "clean")
    assert (wrong, total > 250) == (0, True)
