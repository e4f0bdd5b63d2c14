import numpy as np
import pytest

import rayqc
from rayqc.calibration.demo.motion import NAMES
from tests.support.helpers import faults
from tests.support.signals import ACTION, STATE, exported_rows, homed, write

JOINTS = [place for place, name in enumerate(NAMES) if "joint" in name]


def offsets(columns="episode_index"):
    return faults(columns, "rule = 'action-offset'")


def dataset(odd, dimensions, factor=1, offset=0):
    episodes = [homed(n) for n in range(6)]
    for number in odd:
        episodes[number][ACTION][:, dimensions] = episodes[number][ACTION][:, dimensions] * factor + offset
    return write("robot", episodes)


@pytest.mark.parametrize(("odd", "flagged"), [([1], [1]), (range(5), list(range(5))), (range(6), [None])])
def test_an_offset_is_given_for_the_episodes_that_have_it_or_once_for_all(odd, flagged):
    rayqc.check(dataset(odd, [2], offset=0.4))
    assert offsets("episode_index, dimension") == [(n, f"{ACTION}[{NAMES[2]}]") for n in flagged]
    rayqc.export("dataset", "clean", repair=["action-offset"])
    for number in (1, 5):
        assert exported_rows("clean", ACTION, number) == pytest.approx(homed(number)[ACTION], abs=0.02)


def test_actions_in_degrees_give_the_factor_and_are_converted_only_when_asked():
    rayqc.check(dataset(range(6), JOINTS, factor=180 / np.pi))
    assert offsets("episode_index, message") == [(None, "action is 57.3 times its state, in every episode.")]
    assert rayqc.export("dataset", "as-is").episodes == list(range(6))
    assert exported_rows("as-is", ACTION, 3)[:, 0] == pytest.approx(np.degrees(homed(3)[ACTION][:, 0]))
    rayqc.export("dataset", "clean", repair=["action-offset"])
    assert exported_rows("clean", ACTION, 3) == pytest.approx(homed(3)[ACTION], abs=1e-5)


def test_a_gripper_may_have_a_scale_of_its_own():
    rayqc.check(dataset(range(6), [NAMES.index("left_gripper.pos")], factor=100))
    assert offsets() == []


def test_a_stuck_joint_has_no_offset():
    episodes = [homed(n) for n in range(3)]
    episodes[1][STATE][:, 2] = 5
    rayqc.check(write("robot", episodes))
    assert faults("rule", "rule in ('action-offset', 'state-stuck')") == [("state-stuck",)]


def test_a_take_that_ends_in_mid_move_has_no_factor():
    episodes = [homed(n) for n in range(3)]
    move = 4 + 2 * np.clip(np.arange(244) - 228, 0, None) / 16
    episodes[1][ACTION][:, 2], episodes[1][STATE][:, 2] = move[4:], move[:-4]
    rayqc.check(write("robot", episodes))
    assert offsets() == []
