import shutil

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from tests.support.helpers import LEFT, RIGHT, SMALL, faults, video_of


def same_views():
    return faults("episode_index, camera, severity", "rule = 'same-view'")


def test_the_same_footage_throughout_is_one_finding(tmp_path):
    root = generate(tmp_path / "robot", [90] * 3, cameras=["left", "right"], size=SMALL)
    rayqc.check(root)
    assert same_views() == []
    shutil.copy(video_of(root, LEFT), video_of(root, RIGHT))
    rayqc.check(root)
    assert same_views() == [(None, RIGHT, "medium")]


def test_one_episode_with_the_same_footage_is_high(tmp_path):
    planted = [Fault("same-view", 1, RIGHT, 0, 90, other_camera=LEFT)]
    rayqc.check(generate(tmp_path / "robot", [90] * 3, planted, cameras=["left", "right"], size=SMALL))
    assert same_views() == [(1, RIGHT, "high")]
