import pytest

import rayqc
from tests.support.helpers import faults
from tests.support.signals import ACTION, STATE, episode_faults, recorded, write


@pytest.mark.parametrize(("odd", "expected"), [([1], [(1, "high")]), ([0, 1, 2], [(None, "medium")]), ([], [])])
def test_zeros_for_actions_exclude_an_episode_or_are_told_once(odd, expected):
    episodes = [recorded(n) for n in range(3)]
    for number in odd:
        episodes[number][ACTION][:] = 0
    rayqc.check(write("robot", episodes))
    assert faults("episode_index, severity", "rule = 'filler-action'") == expected


def test_a_robot_at_rest_may_have_one_action():
    episodes = [recorded(n) for n in range(3)]
    for key in (STATE, ACTION):
        episodes[1][key][:] = episodes[1][key][0]
    rayqc.check(write("robot", episodes))
    assert episode_faults("rule") == [("idle",)]
