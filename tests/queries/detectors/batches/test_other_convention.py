import numpy as np
import pytest

import rayqc
from rayqc.calibration.demo.motion import NAMES
from tests.support.editing import edit_episodes
from tests.support.helpers import faults, rows
from tests.support.signals import ACTION, STATE, episode_faults, exported_rows, homed, recorded, write

GRIPPER = NAMES.index("left_gripper.pos")


def changed(vectors, change, *keys):
    for key in keys or (STATE, ACTION):
        change(vectors[key])
    return vectors


def shifted(values):
    values[:, 2] += 3


def negated(values):
    values[:, 2] *= -1


def reordered(values):
    values[:, [1, 2]] = values[:, [2, 1]]


def dataset(change, odd, *keys, count=12):
    return write("robot", [changed(homed(n), change, *keys) if n in odd else homed(n) for n in range(count)])


@pytest.mark.parametrize("odd", [[7], [7, 8, 9, 10, 11]], ids=len)
@pytest.mark.parametrize(("change", "variant"), [(shifted, "zero"), (negated, "sign"), (reordered, "order")])
def test_a_batch_is_found_however_many_episodes_it_has(change, variant, odd):
    rayqc.check(dataset(change, odd))
    assert sorted(set(faults("episode_index, variant", "rule = 'other-convention'"))) == [(n, variant) for n in odd]
    assert {episode for episode, _ in episode_faults()} == set(odd)


@pytest.mark.parametrize("kind", ["zero", "sign", "order", "offset", "factor", "filler", "gripper"])
def test_what_inject_plants_is_found_by_its_rule(kind):
    dimension = None if kind in ("factor", "filler", "gripper") else NAMES[2]
    planted = rayqc.inject(dataset(shifted, []), "planted", kind, episodes=[3, 4], dimension=dimension)
    rayqc.check("planted")
    assert sorted(set(faults("episode_index", f"rule = '{planted[0].rule}'"))) == [(3,), (4,)]


def test_both_groups_are_named():
    rayqc.check(dataset(shifted, range(9)))
    usual, odd = rows("select batch, count(*), any_value(description) from batches group by batch order by batch")
    assert (usual[:2], odd[:2]) == ((0, 9), (1, 3))
    assert odd[2].startswith(f"In episodes 9 to 11, the zero of {STATE}[{NAMES[2]}] is -")


@pytest.mark.parametrize("change", [shifted, negated])
def test_the_repair_brings_a_batch_back(change):
    rayqc.check(dataset(change, [9, 10, 11]))
    rayqc.export("dataset", "clean", repair=["other-convention"])
    for key in (STATE, ACTION):
        assert exported_rows("clean", key, 10) == pytest.approx(homed(10)[key], abs=0.15)


def test_another_task_from_the_same_start_is_no_convention():
    def reaching_further(values):
        values[:, 2] += 3 * np.minimum(np.arange(len(values)) / 60, 1) ** 2

    rayqc.check(dataset(reaching_further, [9, 10, 11]))
    assert rows("from batches") == []


def test_a_loop_that_ran_at_half_its_rate_plays_twice_as_fast():
    episodes = [homed(n, 480) for n in range(8)]
    episodes[6:] = [{key: values[::2] for key, values in vectors.items()} for vectors in episodes[6:]]
    rayqc.check(write("robot", episodes))
    assert episode_faults("episode_index, variant") == [(6, "pace"), (7, "pace")]


@pytest.mark.parametrize(("odd", "expected"), [([4], (4, "medium")), (range(6), (None, "info"))])
def test_a_gripper_that_opposes_its_state_is_a_batch_or_one_note(odd, expected):
    def inverted(values):
        values[:, GRIPPER] = 1 - values[:, GRIPPER]

    rayqc.check(dataset(inverted, odd, ACTION, count=6))
    assert rows("select episode_index, severity from findings where variant = 'gripper'") == [expected]


def test_episodes_in_the_smaller_unit_are_a_group_and_not_motionless():
    rayqc.check(write("robot", [{k: v * (57.3 if n < 6 else 1) for k, v in homed(n).items()} for n in range(8)]))
    assert sorted(set(episode_faults())) == [(6, "extreme-value"), (7, "extreme-value")]
    assert rows("select distinct trait, episode_index from batches where batch > 0 order by all") == [
        ("unit", 6),
        ("unit", 7),
    ]


def test_takes_from_random_poses_have_no_batch():
    roots = [
        write(f"robot-{seed}", [recorded(10 * seed + n, 10 * 3 ** (seed % 3)) for n in range(4 + seed % 4)])
        for seed in range(60)
    ]
    rayqc.check(*roots)
    assert rows("from batches") == []


def from_zero(number, joint, sign=1):
    """The joint starts at 0 and goes one way."""
    vectors = homed(number)
    for values in vectors.values():
        values[:, joint] = sign * (3 * np.sin(np.linspace(0, np.pi, len(values))) ** 2 + 0.01 * number)
    return vectors


@pytest.mark.parametrize(("joint", "expected"), [(2, [(7, "sign", "medium")]), (0, [])], ids=["elbow", "base"])
def test_from_a_start_at_zero_a_sign_is_not_clear_and_at_the_base_may_be_a_mirrored_task(joint, expected):
    rayqc.check(write("robot", [from_zero(n, joint, -1 if n == 7 else 1) for n in range(8)]))
    assert episode_faults("episode_index, variant, severity") == expected


@pytest.mark.parametrize(("change", "severity"), [(negated, "high"), (reordered, "high"), (shifted, "medium")])
def test_a_sign_or_order_that_start_and_motion_both_show_excludes(change, severity):
    rayqc.check(dataset(change, [10, 11]))
    assert set(episode_faults("episode_index, severity")) == {(10, severity), (11, severity)}


def test_the_repair_of_a_sign_negates_actions_that_are_increments():
    def stepped(number):
        states = homed(number)[STATE]
        return {STATE: states, ACTION: np.diff(states, axis=0, append=states[-1:])}

    rayqc.check(write("robot", [changed(stepped(n), negated) if n == 5 else stepped(n) for n in range(8)]))
    rayqc.export("dataset", "clean", repair=["other-convention"])
    assert exported_rows("clean", ACTION, 5) == pytest.approx(stepped(5)[ACTION])


@pytest.mark.parametrize(("tasks", "expected"), [("AAAAAAAA", [6, 7]), ("AAAAAABB", [])])
def test_without_a_lag_a_pace_shows_in_the_length_of_takes_of_one_task(tasks, expected):
    states = [homed(n, 480)[STATE][:: 1 + (n > 5)] for n in range(8)]
    root = write("robot", [{STATE: each} for each in states])
    edit_episodes(root, lambda row: row | {"tasks": [tasks[row["episode_index"]]]})
    rayqc.check(root)
    assert faults("episode_index", "variant = 'pace'") == [(n,) for n in expected]


def grasping(number, *levels):
    vectors = homed(number)
    for values in vectors.values():
        values[:, GRIPPER] = np.repeat(levels, len(values) // len(levels))
    return vectors


def test_a_gripper_that_is_reversed_in_state_and_action_is_a_batch():
    source = write("robot", [grasping(n, 1, 0, 1) for n in range(8)])
    rayqc.inject(source, "planted", "polarity", episodes=[6, 7], dimension=NAMES[GRIPPER])
    rayqc.check("planted")
    assert faults("episode_index", "variant = 'gripper' and message like '%left%'") == [(6,), (7,)]


def test_takes_that_now_and_then_start_closed_are_no_batch():
    habits = [(1, 0, 1)] * 5 + [(0, 1, 0, 1), (1, 0, 1, 0), (0, 1, 0, 1, 0)]
    rayqc.check(write("robot", [grasping(n, *levels) for n, levels in enumerate(habits)]))
    assert faults("episode_index", "variant = 'gripper' and message like '%left%'") == []


def test_pieces_start_anywhere_and_have_no_zero_of_their_own():
    root = dataset(shifted, [10, 11])
    edit_episodes(root, lambda row: row | {"is_piece": row["episode_index"] > 9})
    rayqc.check(root)
    assert rows("from batches") == []
