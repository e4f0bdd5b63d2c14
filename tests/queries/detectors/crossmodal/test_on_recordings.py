import shutil

import numpy as np
import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from rayqc.datasets.video.encoding import ENCODINGS, VideoJoiner
from tests.support.editing import DATA, edit_info
from tests.support.helpers import (
    LEFT,
    RIGHT,
    SMALL,
    TOP,
    column,
    faults,
    read_video,
    rows,
    statuses,
    video_of,
    write_video,
)

LENGTH = 180
STYLES = ["together", "turns", "left", "right"]


@pytest.fixture(scope="module")
def two_armed(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("arms") / "robot", [LENGTH] * 4, size=SMALL, styles=STYLES)


@pytest.fixture
def copy(two_armed, tmp_path):
    return shutil.copytree(two_armed, tmp_path / "copy")


def exchange(first, second):
    first.rename(first.with_name("away"))
    second.rename(first)
    first.with_name("away").rename(second)


def test_exchanging_the_cameras_flips_every_verdict(two_armed, copy):
    exchange(video_of(copy, LEFT), video_of(copy, RIGHT))
    audit = rayqc.check(two_armed, copy)
    assert rows("select dataset, verdict, dataset_verdict, count(*) from pairing group by all order by all") == [
        ("copy", "CROSSED", "CROSSED", 4),
        ("robot", "ALIGNED", "ALIGNED", 4),
    ]
    assert [[verdict.reasons for verdict in dataset.verdicts] for dataset in audit.datasets] == [
        [["cameras-crossed"]] * 4,
        [[]] * 4,
    ]
    assert statuses(audit) == ["WARN"] * 4
    assert [cause.rule for cause in audit.datasets[0].causes if cause.severity != "info"] == ["cameras-crossed"]


def test_mounts_are_found_when_names_say_nothing(copy):
    renamed = {TOP: "cam0", LEFT: "cam1", RIGHT: "top_view"}
    edit_info(
        copy, lambda info: info["features"].update({new: info["features"].pop(old) for old, new in renamed.items()})
    )
    for old, new in renamed.items():
        (copy / "videos" / old).rename(copy / "videos" / new)
    rayqc.check(copy)
    assert rows("select camera, mount, arm from camera_mounts") == [
        ("cam0", "fixed", None),
        ("cam1", "arm", "left"),
        ("top_view", "arm", "right"),
    ]
    assert column("select camera from findings where rule = 'camera-name'") == ["top_view"]
    assert column("select verdict from pairing") == ["ALIGNED"] * 4


def test_unrelated_video_and_joints_are_unknown(copy, tmp_path):
    other = generate(tmp_path / "other", [LENGTH] * 4, cameras=[], seed=3)
    shutil.copy(other / DATA, copy / DATA)
    rayqc.check(copy)
    assert set(rows("select verdict, dataset_verdict from pairing")) == {("UNKNOWN", "UNKNOWN")}


@pytest.mark.parametrize("run_length", [1, 6, 36])
def test_stalls_never_turn_a_verdict(copy, run_length):
    random = np.random.default_rng(run_length)
    for camera in (LEFT, RIGHT):
        pictures = list(read_video(video_of(copy, camera)))
        is_stalled = np.repeat(random.random(len(pictures) // run_length) < 0.4, run_length)
        shown = np.maximum.accumulate(np.where(is_stalled, 0, np.arange(len(pictures))))
        with VideoJoiner(video_of(copy, camera), 30) as video:
            video.append_pictures([pictures[index] for index in shown], ENCODINGS["h264"])
    rayqc.check(copy)
    assert "CROSSED" not in column("select verdict from pairing")


def test_faults_across_modalities_are_found_by_their_rules(tmp_path):
    planted = [
        Fault("crossed", 1, LEFT, 0, LENGTH, other_camera=RIGHT),
        Fault("lag", 2, RIGHT, 0, LENGTH, 12),
        Fault("joined", 4, None, 150, LENGTH, other_episode=3),
        Fault("duplicate", 5, None, 0, 120, other_episode=0),
    ]
    root = generate(tmp_path / "robot", [LENGTH] * 5 + [120], planted, cameras=["left", "right"], size=SMALL)
    assert statuses(rayqc.check(root)) == ["PASS", "FAIL", "WARN", "PASS", "WARN", "FAIL"]
    assert faults() == [(fault.episode_index, fault.rule) for fault in planted]
    assert column("select start_frame from findings where rule = 'joined-episodes'") == [150]
    assert column(f"select lag_frames from video_lags where episode_index = 2 and camera = '{RIGHT}'") == [
        pytest.approx(12, abs=2)
    ]


def test_a_small_steady_lag_is_given_and_drops_nothing(tmp_path):
    planted = [Fault("lag", episode, LEFT, 0, LENGTH, 2) for episode in range(3)]
    assert (
        statuses(rayqc.check(generate(tmp_path / "robot", [LENGTH] * 3, planted, cameras=["left"], size=SMALL)))
        == ["PASS"] * 3
    )
    ((episode, message),) = rows("select episode_index, message from findings where rule = 'video-lag'")
    assert (episode, message[:23]) == (None, "The picture is 2 frames")


def test_a_trimmed_and_reencoded_copy_of_real_footage_is_a_duplicate(real, tmp_path):
    takes = sorted((real / "cr5-v21").rglob("*.mp4"))[:3]
    (tmp_path / "takes").mkdir()
    for take in takes:
        shutil.copy(take, tmp_path / "takes")
    write_video(tmp_path / "takes/episode_000007.mp4", list(read_video(takes[1]))[33:170], "h264", 10)
    rayqc.check("takes", shutil.copy(takes[2], tmp_path / "x.mp4"))
    assert rows("select dataset, episode_index, severity, message from findings where rule = 'duplicate-episode'") == [
        ("takes", 7, "high", "Its footage is that of episode 1, shifted by -33 rows."),
        ("x", 0, "info", "Its footage is that of episode 2 of takes."),
    ]
