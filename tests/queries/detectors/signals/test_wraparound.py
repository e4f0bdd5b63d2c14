from tests.support.joints import STATE_NAME, joint
from tests.support.literal import detect
from tests.support.staged import SPAN

WRAPS = {"wraps": 3, "wrap_row": 20}


def test_an_angle_that_wraps_is_one_note_at_its_first_wrap():
    assert detect("wraparound", f"{SPAN}, dimension", **joint({}, WRAPS)) == [(1, 20, 21, "info", STATE_NAME)]


def test_a_gripper_is_no_angle():
    assert detect("wraparound", **joint(WRAPS, role="gripper")) == []
