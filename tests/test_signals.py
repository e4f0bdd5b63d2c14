import json
import tomllib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage, signal

import rayqc
from rayqc.calibration.faults import Fault
from rayqc.calibration.planting import planted_rows
from rayqc.contract.model import SignalSettings
from rayqc.contract.resolve import resolve
from rayqc.datasets import v2
from rayqc.datasets.model import Dataset, Feature
from rayqc.measure import signal_kernels
from rayqc.synthetic.motion import NAMES, trajectories
from tests.editing import write_lines
from tests.helpers import column, faults, rows, statuses

STATE, ACTION = "observation.state", "action"


def recorded(episode, length=240, style="together"):
    state, action = trajectories(np.random.default_rng([5, episode]), length, 30, style)
    return {STATE: state, ACTION: action}


def write(name, episodes, names=NAMES, listed=None):
    """A v2.1 dataset with no camera."""
    root = Path(name)
    for number, vectors in enumerate(episodes):
        path = root / v2.DATA_PATH.format(episode_chunk=0, episode_index=number)
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table({key: list(values) for key, values in vectors.items()}), path)
    features = {
        key: {
            "dtype": "float64",
            "shape": [values.shape[1]],
            "names": names.get(key) if isinstance(names, dict) else names,
        }
        for key, values in episodes[0].items()
    }
    (root / "meta").mkdir()
    (root / "meta/info.json").write_text(json.dumps({"codebase_version": "v2.1", "fps": 30, "features": features}))
    lengths = [len(next(iter(vectors.values()))) for vectors in episodes]
    write_lines(
        root / v2.EPISODES,
        [{"episode_index": n, "length": length} | (listed or {}) for n, length in enumerate(lengths)],
    )
    return root


def episode_faults(columns="episode_index, rule", **options):
    return faults(columns, "episode_index is not null", **options)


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


def humanoid(episode):
    random, state = np.random.default_rng(episode), recorded(episode)[STATE]
    action = np.hstack([random.integers(0, 512, (240, 64)), np.vstack([state[1:], state[-1:]])]).astype(float)
    mask = np.ones_like(action)
    action[100:130, 70:], mask[100:130, 70:] = 99, 0
    return {STATE: state, ACTION: action, "valid": mask}


HUMANOID = """
[[signals.slices]]
feature = "action"
dimensions = "0:64"
role = "token"

[[signals.slices]]
feature = "action"
dimensions = "64:78"
drives = "0:14"
mask = "valid"
"""


def test_a_vector_of_tokens_and_masked_joints_is_stated_by_slice():
    episodes = [humanoid(episode) for episode in range(3)]
    episodes[2][ACTION][:, 66] += 0.01
    root = write("robot", episodes, {STATE: NAMES}, {"body_source": "next_state", "hand_source": "command"})
    rayqc.check(root)
    assert "add [[signals.slices]] drives" in column("select reason from coverage where rule = 'state-stuck'")[0]

    Path("rayqc.toml").write_text(HUMANOID)
    run = rayqc.check(root).run
    assert run.records_planned - run.records_reused == 3
    assert episode_faults("episode_index, rule, dimension") == [(2, "next-state", "action[66]")]
    assert column(
        "select distinct valid_ratio from dimension_shapes join contract using (dataset, id) where index = 70"
    ) == [0.875]


def test_the_written_contract_reads_back_the_same(robot):
    rayqc.check(robot)
    before = rows("from signal_contract")
    text = rayqc.signals()
    assert tomllib.loads(text)["datasets"]["robot"]["arms"]["left"]["camera"] == "observation.images.left"
    Path("rayqc.toml").write_text(text)
    assert rayqc.check(robot).run.records_stored == 0
    assert rows("from signal_contract") == before


def test_editing_the_arms_decodes_nothing_and_a_typo_is_named(robot, caplog):
    rayqc.check(robot)
    Path("rayqc.toml").write_text('[arms.only]\njoints = ["left_joint_[0-5].pos"]\ncamera = "left"')
    rayqc.judge()
    assert "`rayqc check` applies them" in caplog.text
    run = rayqc.check(robot).run
    assert (run.records_stored, run.frames_decoded) == (1, 0)
    Path("rayqc.toml").write_text('[arms.only]\njoints = ["left_jiont_0.pos"]')
    with pytest.raises(rayqc.RayqcError, match=r"arms.only.joints: .* Did you mean 'left_joint_0.pos'"):
        rayqc.check(robot)


def test_datasets_are_compared_and_arms_mapped_by_name():
    order = [*range(6), *range(7, 13), 6, 13]
    last = [{key: values[:, order] * 57.3 for key, values in recorded(1).items()}]
    rayqc.check(write("interleaved", [recorded(0)]), write("last", last, [NAMES[place] for place in order]))
    compared = (
        "select distinct has_one_position, has_one_unit from contract_comparison where name = 'right_joint_0.pos'"
    )
    assert rows(compared) == [(False, False)]
    assert rows("select index, arm from contract where side = 'state' and role = 'gripper'", dataset="last") == [
        (12, "left"),
        (13, "right"),
    ]


@pytest.mark.parametrize(
    ("feature", "name", "role", "arm"),
    [
        (STATE, "kLeftShoulderRoll.q", "joint", "left"),
        (STATE, "right_forearm_roll", "joint", "right"),
        (STATE, "left_gripper_open", "gripper", "left"),
        (STATE, "kRightHandThumbRotation", "hand", "right"),
        (STATE, "left_eef_pos_x", "pose", None),
        (STATE, "left.qw", "ignored", None),
        (STATE, "left_knee", "joint", None),
        ("observation.states.effector.position", "left_gripper", "gripper", "left"),
    ],
)
def test_usual_names(feature, name, role, arm):
    names = [name, "left_a", "left_b", "right_a", "right_b"]
    features = [
        Feature(feature, "float32", [5], names),
        Feature("observation.states.joint.position", "float32", [4], names[1:]),
    ]
    first = resolve(Dataset("d", "s", "v3.0", 30, features=features), SignalSettings(), {}).dimensions[0]
    assert (first.role, first.arm) == (role, arm)


@settings(max_examples=40)
@given(st.integers(1, 80), st.integers(0, 1000))
def test_smoothing_matches_scipy(length, seed):
    raw = np.random.default_rng(seed).normal(size=(1, length)).astype(np.float32) / 4
    median, trend = np.empty((2, 1, length), np.float32)
    shapes, events = np.zeros((1, 1, 9)), np.zeros((1, 1, 2, 3, 5), np.float32)
    signal_kernels.describe(
        raw,
        np.array([0, length]),
        np.zeros(1, bool),
        3,
        median,
        trend,
        shapes,
        events,
        np.empty((3, length + 10), np.float32),
    )
    expected = ndimage.median_filter(ndimage.median_filter(raw[0] - raw[0, 0], 3, mode="nearest"), 5, mode="nearest")
    np.testing.assert_allclose(median[0], expected, atol=1e-5)
    np.testing.assert_allclose(trend[0], signal.savgol_filter(expected, 11, 3, mode="nearest"), atol=1e-5)


def test_quantiles_match_numpy():
    vectors = recorded(0)
    rayqc.check(write("robot", [vectors]))
    stored = rows("select low, q01, q50, q99, high from dimension_shapes where id < 14 order by id")
    np.testing.assert_allclose(
        np.array(stored).T, np.quantile(vectors[STATE], [0, 0.01, 0.5, 0.99, 1], axis=0), atol=1e-6
    )
