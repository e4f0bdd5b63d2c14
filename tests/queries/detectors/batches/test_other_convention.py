import numpy as np
import pytest

import rayqc
from rayqc.calibration.demo.motion import NAMES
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


@pytest.mark.parametrize("kind", ["zero", "sign", "order", "offset", "filler"])
def test_what_inject_plants_is_found_by_its_rule(kind):
    dimension = None if kind == "filler" else NAMES[2]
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
