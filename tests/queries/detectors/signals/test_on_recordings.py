import numpy as np
import pytest

import rayqc
from rayqc.calibration.demo.motion import NAMES
from rayqc.calibration.faults import Fault
from rayqc.calibration.planting import planted_rows
from tests.support.helpers import column, rows, statuses
from tests.support.signals import ACTION, STATE, episode_faults, recorded, write

PLANTED = [
    Fault("spike", 1, None, 100, 101, 0.2, STATE, 2),
    Fault("step", 3, None, 80, 240, -0.2, STATE, 8),
    Fault("stuck", 5, None, 60, 120, None, STATE, 1),
    Fault("flip", 7, None, 0, 240, None, ACTION, 4),
    Fault("action-shift", 8, None, 0, 240, 15, ACTION),
    Fault("action-shift", 9, None, 0, 240, -15, ACTION),
    Fault("degrees", 10, None, 0, 240, None, STATE),
]


def test_faults_are_placed_in_any_unit():
    episodes = [planted_rows(recorded, episode, PLANTED) for episode in range(14)]
    factors = {"radians": 1, "degrees": 57.29578, "tiny": 1e-3, "ticks": 4096}
    rayqc.check(
        *(
            write(name, [{key: v * factor for key, v in e.items()} for e in episodes])
            for name, factor in factors.items()
        )
    )
    for name in factors:
        assert episode_faults("episode_index, rule, variant, dimension, start_frame", dataset=name) == [
            (1, "spike", None, f"{STATE}[left_joint_2.pos]", 100),
            (3, "jump", None, f"{STATE}[right_joint_1.pos]", 80),
            (5, "state-stuck", None, f"{STATE}[left_joint_1.pos]", 60),
            (7, "action-state-mismatch", "flipped", f"{ACTION}[left_joint_4.pos]", 0),
            (8, "action-state-mismatch", "unusual lag", None, 0),
            (9, "action-state-mismatch", "state leads", None, 0),
            (10, "extreme-value", "units", STATE, 0),
        ]
    assert column("select episode_index from verdicts where status = 'FAIL'", dataset="radians") == [5, 7, 8, 9, 10]


@pytest.mark.parametrize("half_turn", [180, np.pi])
def test_a_wrap_is_no_spike(half_turn):
    vectors = recorded(0)
    for values in vectors.values():
        values *= half_turn / np.pi
        values[:, 3] = values[:, 3] % (2 * half_turn) - half_turn
    assert statuses(rayqc.check(write("robot", [vectors]))) == ["PASS"]
    assert set(column("select dimension from findings where rule = 'wraparound'")) == {
        f"{key}[left_joint_3.pos]" for key in vectors
    }


def test_a_copied_action_is_one_note_and_idle_time_and_grippers_are_no_fault():
    def with_waits(episode):
        state = np.pad(recorded(episode)[STATE], ((150, 90), (0, 0)), "edge")
        state[:, [6, 13]] = state[:, [6, 13]].round()
        return {STATE: state, ACTION: state}

    assert statuses(rayqc.check(write("robot", [with_waits(episode) for episode in range(3)]))) == ["PASS"] * 3
    assert rows("select episode_index, variant from findings where rule = 'next-state'") == [(None, "same-row")]
    idle = rows("select variant, start_frame, end_frame from findings where rule = 'idle' and episode_index = 0")
    assert [
        (variant, pytest.approx(start, abs=12), pytest.approx(end, abs=12))
        for variant, start, end in [("start", 0, 150), ("end", 390, 480)]
    ] == idle
    assert column("select direction from gripper_events where episode_index = 0 and arm = 'left'") == ["falls", "rises"]


def test_motionless_and_outlying_episodes_and_extreme_values():
    episodes = [recorded(episode) for episode in range(7)]
    episodes[1] = {key: np.repeat(values[:1], 240, axis=0) for key, values in episodes[1].items()}
    episodes[2] = recorded(2, 40)
    episodes[3][STATE][100:140, 0] += 3 * np.hanning(40) ** 6
    episodes[3][ACTION][97:137, 0] += 3 * np.hanning(40) ** 6
    rayqc.check(write("robot", episodes + [recorded(episode) for episode in range(7, 24)]))
    assert sorted(set(episode_faults("episode_index, rule, variant"))) == [
        (1, "idle", "motionless"),
        (2, "outlying-length", "short"),
        (3, "extreme-value", "range"),
    ]


@pytest.mark.parametrize(("kind", "factor"), [("delta", 1), ("velocity", 30)])
def test_the_kind_of_an_action_is_read_from_the_data(kind, factor):
    states = [recorded(episode)[STATE] for episode in range(3)]
    episodes = [{STATE: state, ACTION: np.diff(state, axis=0, append=state[-1:]) * factor} for state in states]
    assert statuses(rayqc.check(write("robot", episodes))) == ["PASS"] * 3
    assert column("select distinct kind from signal_contract where side = 'action' and role = 'joint'") == [kind]


@pytest.mark.parametrize(("turn", "low"), [(200, -100), (4096, 0)])
def test_an_encoders_seam_is_a_wrap(turn, low):
    vectors = {key: values * turn / (2 * np.pi) for key, values in recorded(0).items()}
    for values in vectors.values():
        values[:, 3] = values[:, 3] % turn + low
    assert statuses(rayqc.check(write("robot", [vectors]))) == ["PASS"]
    assert len(column("from findings where rule = 'wraparound'")) == 2


def test_a_move_over_a_few_rows_is_no_jump_but_the_same_in_one_row_is():
    episodes = [{STATE: recorded(episode)[STATE]} for episode in range(2)]
    episodes[0][STATE][:, 0] += np.interp(np.arange(240), [99, 100, 101, 102], [0, 0.05, 0.25, 0.35])
    episodes[1][STATE][100:, 0] += 0.35
    rayqc.check(write("robot", episodes))
    assert episode_faults() == [(1, "jump")]


def test_motion_across_a_gap_in_the_timestamps_is_no_jump():
    state, kept = recorded(0)[STATE], np.r_[:100, 110:240]
    for name, times in (("gap", kept / 30), ("hidden", np.arange(230) / 30)):
        rayqc.check(write(name, [{STATE: state[kept], "timestamp": times[:, None]}], {STATE: NAMES}))
    found = "select distinct dataset from findings where rule in ('jump', 'joined-episodes')"
    assert column(found) == ["hidden"]


def test_a_first_row_from_the_take_before_is_one_finding():
    episodes = [recorded(episode) for episode in range(4)]
    episodes[2][STATE][0] += 0.3
    rayqc.check(write("robot", episodes))
    assert episode_faults("episode_index, rule, start_frame, end_frame") == [(2, "stale-first-row", 0, 1)]


def test_a_feed_that_refreshes_seldom_is_one_finding():
    episodes = [recorded(episode) for episode in range(5)]
    episodes[1] = {key: values[np.arange(240) // 24 * 24] for key, values in episodes[1].items()}
    rayqc.check(write("robot", episodes))
    assert episode_faults() == [(1, "stale-feed")]


def test_a_reading_far_from_its_command_is_stuck_and_one_that_follows_a_row_later_is_not():
    episodes = [recorded(episode) for episode in range(4)]
    episodes[1][STATE][:, 2], episodes[1][ACTION][:, 2] = 0, 0.9 + episodes[1][ACTION][:, 2] / 50
    state, action = episodes[2][STATE], episodes[2][ACTION]
    action[:, 2] = np.interp(np.arange(240), [77, 80], [0, 0.2])
    state[:, 2] = np.roll(action[:, 2], 1) * (np.arange(240) > 0)
    rayqc.check(write("robot", episodes))
    assert episode_faults("episode_index, rule, start_frame, end_frame") == [(1, "state-stuck", 0, 240)]


def test_ten_rows_are_too_few_to_call_a_joint_flipped():
    episodes = [{key: values[100:110] for key, values in recorded(episode).items()} for episode in range(12)]
    episodes[0][ACTION][:, 0] *= -1
    rayqc.check(write("robot", episodes))
    assert episode_faults() == []
    assert "too short" in column("select reason from coverage where rule = 'action-state-mismatch'")[0]
