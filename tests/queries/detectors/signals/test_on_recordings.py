import numpy as np
import pytest

import rayqc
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
    assert column("select episode_index from verdicts where status = 'FAIL'", dataset="radians") == [5]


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
