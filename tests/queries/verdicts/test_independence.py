"""No fault hides another, from the pixels and the rows up."""

import os
import random
from pathlib import Path

import numpy as np
import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from rayqc.calibration.planting import planted_rows
from rayqc.outputs.summary import STATUSES
from tests.support.helpers import LEFT, SMALL, TOP, column, faults, rows, statuses
from tests.support.signals import ACTION, STATE, episode_faults, recorded, write

LENGTH = 210
FREEZE = (61, 151)


def waiving(rule):
    return {"waivers": [{"rule": rule, "reason": "It is meant."}]}


@pytest.mark.parametrize("span", [(0, LENGTH), FREEZE, (90, 120), (30, 100), (120, 190)], ids=str)
@pytest.mark.parametrize(("kind", "strength"), [("blur", 3), ("underexposure", 0.2)])
def test_a_long_freeze_fails_behind_another_fault_waived_or_not(kind, strength, span):
    planted = [Fault("freeze", 0, LEFT, *FREEZE), Fault(kind, 0, LEFT, *span, strength)]
    root = generate(Path("robot"), [LENGTH] * 3, planted, cameras=["left"], size=(320, 240))
    assert statuses(rayqc.check(root)) == ["FAIL", "PASS", "PASS"]
    assert statuses(rayqc.judge(settings=waiving(planted[1].rule))) == ["FAIL", "PASS", "PASS"]


def test_waiving_a_black_picture_does_not_make_it_a_freeze():
    root = generate(Path("robot"), [LENGTH] * 2, [Fault("black", 0, LEFT, 20, 200)], cameras=["left"], size=SMALL)
    rayqc.check(root)
    assert column("select distinct rule from detections where severity in ('high', 'critical')") == ["black"]


def test_a_stuck_joint_does_not_hide_anothers_flipped_sign():
    planted = [Fault("stuck", 1, None, 60, 120, None, STATE, 1), Fault("flip", 1, None, 0, 240, None, ACTION, 4)]
    rayqc.check(write("robot", [planted_rows(recorded, episode, planted) for episode in range(4)]))
    assert episode_faults() == [(1, "action-state-mismatch"), (1, "state-stuck")]
    assert statuses(rayqc.judge(settings=waiving("state-stuck")))[1] == "FAIL"


def test_other_units_do_not_hide_a_spike():
    episodes = [recorded(episode) for episode in range(6)]
    episodes[2][STATE][100, 2] += 0.5 * np.ptp(episodes[2][STATE][:, 2])
    episodes[2] = {key: np.degrees(values) for key, values in episodes[2].items()}
    assert statuses(rayqc.check(write("robot", episodes), settings=waiving("extreme-value")))[2] == "WARN"
    assert column("select start_frame from findings where rule = 'spike'") == [100]


def test_a_sound_copy_of_a_failed_episode_is_kept():
    planted = [Fault("duplicate", 2, None, 0, 90, other_episode=0), Fault("black", 0, TOP, 20, 50)]
    root = generate(Path("robot"), [90] * 3, planted, cameras=["top", "left"], size=SMALL)
    assert statuses(rayqc.check(root)) == ["FAIL", "PASS", "PASS"]
    assert faults() == [(0, "black"), (0, "duplicate-episode")]


def random_fault(chance):
    start = chance.randrange(10, 100)
    end, joint = start + chance.choice([25, 70, 95]), chance.choice([0, 1, 2, 8, 9])
    return chance.choice(
        [
            Fault("freeze", 0, LEFT, start, end),
            Fault("freeze", 0, LEFT, start, start + 80),
            Fault("black", 0, LEFT, start, end),
            Fault("blur", 0, LEFT, *chance.choice([(start, end), (0, LENGTH)]), 3),
            Fault("underexposure", 0, LEFT, *chance.choice([(start, end), (0, LENGTH)])),
            Fault("overexposure", 0, LEFT, start, end),
            Fault("spike", 0, None, start, start + 1, 0.4, STATE, joint),
            Fault("step", 0, None, start, LENGTH, 0.4, STATE, joint),
            Fault("stuck", 0, None, start, start + 70, None, STATE, joint),
            Fault("flip", 0, None, 0, LENGTH, None, ACTION, joint),
        ]
    )


def erases(*pair):
    """Black frames hold no trace of another picture fault, so no rule could find it there."""
    overlap = max(fault.start_frame for fault in pair) < min(fault.end_frame for fault in pair)
    return overlap and all(fault.camera for fault in pair) and "black" in {fault.kind for fault in pair}


def test_adding_a_fault_never_improves_a_status_and_waiving_it_hides_no_other():
    chance, pairs = random.Random(int(os.environ.get("RAYQC_FAULT_SEED", "0"))), []
    while len(pairs) < 24:
        first, second = random_fault(chance), random_fault(chance)
        pairs += [(first, second)] if first.rule != second.rule and not erases(first, second) else []
    waivers = []
    for number, pair in enumerate(pairs):
        for name, planted in {"first": pair[:1], "second": pair[1:], "both": pair}.items():
            generate(Path(f"{number}-{name}"), [LENGTH] * 3, planted, cameras=["left"], size=SMALL, seed=number)
        waivers += [[{"rule": fault.rule, "dataset": f"{number}-both", "reason": "Meant."} for fault in pair]]

    def ranks(**options):
        found = rows("select dataset, status from verdicts where episode_index = 0", **options)
        return {name: STATUSES.index(status) for name, status in found}

    rayqc.check(*Path().glob("[0-9]*"))
    plain = ranks()
    assert sum(plain[f"{number}-{name}"] > 0 for number in range(len(pairs)) for name in ("first", "second")) >= 40
    for place, other in enumerate(("second", "first")):
        waived = ranks(settings={"waivers": [pair[place] for pair in waivers]})
        for judged in (plain, waived):
            hidden = [pair for n, pair in enumerate(pairs) if judged[f"{n}-both"] < plain[f"{n}-{other}"]]
            assert not hidden, f"the {other} is hidden in {hidden}"


def test_a_lag_does_not_hide_a_flipped_sign():
    planted = [Fault("action-shift", 1, None, 0, 240, 15, ACTION), Fault("flip", 1, None, 0, 240, None, ACTION, 4)]
    rayqc.check(write("robot", [planted_rows(recorded, episode, planted) for episode in range(4)]))
    assert episode_faults("episode_index, variant") == [(1, "flipped"), (1, "unusual lag")]
