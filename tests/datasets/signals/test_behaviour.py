"""Meanings that come from the values, whatever the names say."""

import numpy as np
import pytest

import rayqc
from rayqc.calibration.demo.motion import NAMES
from tests.support.helpers import column, rows
from tests.support.signals import ACTION, STATE, episode_faults, recorded, write


def test_a_quaternion_that_changes_sign_is_no_jump():
    def oriented(episode):
        vectors = recorded(episode)
        angles = vectors[STATE][:, :1] + 1
        turns = np.c_[np.sin(angles) * [0.6, 0, 0.8], np.cos(angles)] * np.where(np.arange(240) < 100, 1, -1)[:, None]
        return vectors | {STATE: np.c_[vectors[STATE], turns]}

    rayqc.check(write("robot", [oriented(n) for n in range(2)], {STATE: [*NAMES, *"abcd"], ACTION: NAMES}))
    assert column("select name from signal_contract where role = 'ignored'") == list("abcd")
    assert episode_faults() == []


def test_constants_are_no_arm():
    mounts = [f"{side}_camera_offset_{place}" for side in ("left", "right") for place in range(3)]
    episodes = [{STATE: np.c_[recorded(n)[STATE][:, :6], np.full((240, 6), 0.25)]} for n in range(2)]
    rayqc.check(write("robot", episodes, [*(f"joint_{place}" for place in range(6)), *mounts]))
    assert (column("select arm from arms"), episode_faults()) == (["robot"], [])


def in_bursts(episode):
    """Increments of an arm that mostly creeps, and now and then moves at once."""
    random = np.random.default_rng(episode)
    steps = random.normal(0, 0.001, (600, 6))
    for start in range(30, 560, 130):
        steps[start : start + 12] += np.hanning(12)[:, None] * random.normal(0, 0.05, 6)
    return steps


def test_a_state_of_increments_is_judged_as_the_position_that_they_add_up_to():
    episodes = [{STATE: in_bursts(n), ACTION: np.roll(in_bursts(n), -2, 0)} for n in range(4)]
    episodes[2][STATE][100, 1] = 0.5
    rayqc.check(write("robot", episodes, NAMES[:6]))
    assert rows("select distinct side, kind from signal_contract order by all") == [
        ("action", "delta"),
        ("state", "delta"),
    ]
    assert episode_faults("episode_index, rule, start_frame") == [(2, "jump", 100)]


@pytest.mark.parametrize("factor", [1, 57.3])
def test_a_leader_with_other_names_is_paired_by_motion(factor):
    order = [4, 0, 2, 1]
    episodes = [{STATE: recorded(n)[STATE][:, :6], ACTION: recorded(n)[ACTION][:, order] * factor} for n in range(8)]
    for number, vectors in enumerate(episodes):
        vectors[ACTION] = np.c_[vectors[ACTION], recorded(100 + number)[ACTION][:, 0] * factor]
    episodes[3][STATE][60:120, 2] = episodes[3][STATE][60, 2]
    rayqc.check(write("robot", episodes, {STATE: NAMES[:6], ACTION: ["pan", "lift", "flex", "twist", "unrelated"]}))
    drives = column("select drives from signal_contract where side = 'action'")
    assert drives == [*(f"{STATE}[{NAMES[place]}]" for place in order), None]
    assert episode_faults() == [(3, "state-stuck")]


def leader(episode, signs):
    return {STATE: recorded(episode)[STATE][:, :6], ACTION: recorded(episode)[ACTION][:, :6] * signs}


def test_one_opposite_joint_among_plain_pairs_is_flipped_and_many_are_no_pairs():
    names = {STATE: NAMES[:6], ACTION: list("abcdef")}
    one = write("one", [leader(n, [1, 1, -1, 1, 1, 1]) for n in range(2)], names)
    many = write("many", [leader(n, [1, -1, -1, 1, -1, 1]) for n in range(2)], names)
    rayqc.check(one, many)
    assert episode_faults("dataset, variant, dimension") == [("one", "flipped", "action[c]")] * 2


def test_without_names_increments_find_their_joints_and_a_force_is_no_joint():
    def unnamed(episode):
        force = np.random.default_rng(episode).normal(0, 1, (600, 1))
        force[300] = 60
        return {STATE: np.c_[np.cumsum(in_bursts(episode), 0), force], ACTION: np.roll(in_bursts(episode), -1, 0)}

    rayqc.check(write("robot", [unnamed(n) for n in range(3)], {STATE: None, ACTION: None}))
    assert column("select drives from signal_contract where side = 'action'") == [f"{STATE}[{n}]" for n in range(6)]
    assert (column("select name from signal_contract where role = 'ignored'"), episode_faults()) == (["6"], [])
