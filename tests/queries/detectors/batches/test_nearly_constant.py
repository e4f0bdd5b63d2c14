import numpy as np

import rayqc
from rayqc.calibration.demo.motion import NAMES
from tests.support.helpers import rows, statuses
from tests.support.signals import ACTION, STATE, recorded, write


def test_a_joint_that_only_trembles_is_a_note_and_a_constant_is_left_to_dead_dimension():
    episodes = [recorded(n) for n in range(3)]
    for number, vectors in enumerate(episodes):
        for values in vectors.values():
            values[:, 2], values[:, 3] = np.random.default_rng(number).normal(1.569, 0.0002, len(values)), 1
    assert statuses(rayqc.check(write("robot", episodes))) == ["PASS"] * 3
    assert rows("select dimension, severity from findings where rule = 'nearly-constant' order by all") == [
        (f"{feature}[{NAMES[2]}]", "info") for feature in (ACTION, STATE)
    ]
