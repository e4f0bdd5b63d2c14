import tomllib
from pathlib import Path

import numpy as np
import pytest

import rayqc
from rayqc.calibration.demo.motion import NAMES
from rayqc.datasets.model import Dataset, Feature, Source
from rayqc.datasets.signals.contract import SignalSettings
from rayqc.datasets.signals.resolve import resolve
from rayqc.storage.location import Location
from tests.support.helpers import column, rows
from tests.support.signals import ACTION, STATE, episode_faults, recorded, write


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
    assert column("select min(index) from signal_contract where drives is not null") == [64]

    Path("rayqc.toml").write_text(HUMANOID)
    run = rayqc.check(root).run
    assert run.records_planned - run.records_reused == 3
    assert episode_faults("episode_index, rule, dimension") == [(2, "next-state", "action[66]")]
    assert column(
        "select distinct valid_ratio from dimension_shapes join contract using (dataset, id) where index = 70"
    ) == [0.875]


def test_actions_that_no_state_follows_are_named_as_unchecked():
    episodes = [{STATE: recorded(n)[STATE], ACTION: recorded(n + 50)[ACTION][:, :5]} for n in range(8)]
    rayqc.check(write("robot", episodes, {STATE: NAMES}))
    assert "add [[signals.slices]] drives" in column("select reason from coverage where rule = 'state-stuck'")[0]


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
    first = resolve(
        Source(Dataset("d", "s", "v3.0", 30, features=features), Location("s"), {}), SignalSettings(), {}
    ).dimensions[0]
    assert (first.role, first.arm) == (role, arm)
