"""The default picture rules, on rendered footage after a lossy encode."""

import cv2
import numpy as np
import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from rayqc.calibration.scoring import match
from rayqc.datasets.video.encoding import ENCODINGS
from tests.support.helpers import LEFT, RIGHT, TOP, faults, footage, rows, statuses, write_video

SIZE = (320, 240)
PLANTED = [
    Fault("black", 0, LEFT, 30, 60, 0.03),
    Fault("blur", 1, LEFT, 30, 70, 2.5),
    Fault("underexposure", 2, LEFT, 20, 60),
    Fault("overexposure", 3, LEFT, 40, 75),
    Fault("hunting", 4, LEFT, 20, 70),
    Fault("freeze", 5, LEFT, 31, 51),
    Fault("covered", 6, LEFT, 10, 80),
    Fault("low-rate", 7, LEFT, 0, 90, 5),
    Fault("interleaved", 8, LEFT, 0, 90),
    Fault("channel-swap", 9, LEFT, 0, 90),
    Fault("blur", 10, LEFT, 0, 90, 6),
    Fault("underexposure", 11, LEFT, 0, 90),
    Fault("freeze", 12, LEFT, 0, 90),
    Fault("torn", 13, LEFT, 40, 41),
    Fault("green", 14, LEFT, 40, 41),
    Fault("leftover", 15, LEFT, 40, 41, other_episode=16),
]


@pytest.mark.parametrize("codec", ["av1", "h264-long"])
def test_each_fault_is_found_by_its_own_rule_and_no_other(tmp_path, codec):
    rayqc.check(
        generate(tmp_path / "robot", [90] * 25, PLANTED, cameras=["left"], size=SIZE, encoding=ENCODINGS[codec])
    )
    found = rayqc.sql("from findings").to_pylist()
    assert [(fault.kind, match(fault, found).overlap >= 0.9) for fault in PLANTED] == [(f.kind, True) for f in PLANTED]
    assert sorted(set(faults())) == [(fault.episode_index, fault.rule) for fault in PLANTED]


def test_a_freeze_is_graded_by_how_long_the_robot_moves_unseen(tmp_path):
    planted = [Fault("freeze", episode, TOP, 21, 21 + frames) for episode, frames in enumerate((16, 70, 160))]
    rayqc.check(generate(tmp_path / "robot", [200] * 3, planted, cameras=["top"], size=SIZE))
    assert faults("episode_index, rule, severity") == [
        (0, "freeze", "medium"),
        (1, "freeze", "high"),
        (2, "freeze", "critical"),
    ]
    assert {severity for (severity,) in faults("severity", "rule = 'freeze'", preset="reference")} <= {"medium"}


def test_an_idle_arms_view_is_no_freeze_but_a_moving_arms_is(tmp_path):
    planted = [Fault("freeze", 2, RIGHT, 0, 120), Fault("freeze", 0, RIGHT, 0, 120)]
    styles = ["left", "turns", "right", "together"]
    rayqc.check(generate(tmp_path / "robot", [120] * 4, planted, cameras=["left", "right"], size=SIZE, styles=styles))
    assert faults("episode_index, camera, rule") == [(2, RIGHT, "freeze")]


def test_doubled_frames_are_one_note(tmp_path):
    planted = [Fault("low-rate", episode, LEFT, 0, 90, 2) for episode in range(3)]
    assert (
        statuses(rayqc.check(generate(tmp_path / "robot", [90] * 3, planted, cameras=["left"], size=SIZE)))
        == ["PASS"] * 3
    )
    ((episode, message),) = rows("select episode_index, message from findings where rule = 'low-frame-rate'")
    assert episode is None
    assert "About 15 different pictures" in message


def test_a_wrist_camera_may_pass_from_a_dark_table_to_a_white_plate(tmp_path):
    table = np.full((240, 1500, 3), 38, np.uint8)
    cv2.circle(table, (1200, 120), 260, (250, 250, 250), -1, cv2.LINE_AA)
    for x in range(0, 1500, 70):
        cv2.circle(table, (x, 30 + x % 170), 14, (90, 60, 150), -1, cv2.LINE_AA)
    pictures = [np.ascontiguousarray(table[:, x : x + 320]) for x in range(0, 870, 6)]
    assert statuses(rayqc.check(write_video(tmp_path / "clip.mp4", pictures, "av1"))) == ["PASS"]


def test_a_scene_that_comes_to_rest_is_no_freeze_even_without_noise(tmp_path):
    scene = footage(1, (640, 480))[0]
    eased = (1 - np.cos(np.linspace(0, np.pi, 40))) * 50
    path = np.r_[eased, np.full(60, 100), 100 + eased]
    pictures = [cv2.warpAffine(scene, np.float32([[1, 0, -x], [0, 1, 0]]), SIZE) for x in path]
    clip = write_video(tmp_path / "clip.mkv", pictures)
    assert statuses(rayqc.check(clip)) == ["PASS"]
    assert faults("rule", preset="reference") == [("freeze",)]


def test_focus_that_drifts_off_and_back_is_blur(tmp_path):
    sigmas = np.interp(np.arange(150), [40, 55, 95, 110], [0.01, 4, 4, 0.01])
    pictures = [
        cv2.GaussianBlur(picture, (0, 0), sigma) for picture, sigma in zip(footage(150, SIZE), sigmas, strict=True)
    ]
    rayqc.check(write_video(tmp_path / "clip.mp4", pictures, "av1"))
    ((rule, start, end),) = faults("rule, start_frame, end_frame")
    assert (rule, 40 <= start <= 55, 95 <= end <= 110) == ("blur", True, True)
