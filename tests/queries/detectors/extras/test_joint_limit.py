from tests.support.literal import detect
from tests.support.staged import VARIANT_SPAN, per_episode

ELBOW = {"name": "elbow", "dimension": "observation.state[elbow]", "first_row": 20, "last_row": 24}
PAST = (None, 20, 25, "medium")


def found(*excesses, is_turning=True, **given):
    joints = ({"joints": [ELBOW | {"is_turning": is_turning, "excess": excess}]} for excess in excesses)
    return detect("joint-limit", VARIANT_SPAN, arm_kinematics=per_episode({"arm": "left"}, *joints), **given)


def test_a_joint_that_goes_past_its_limit_by_more_than_the_margin_is_medium():
    assert found(0.06, 0.04, -1, None) == [(0, *PAST)]


def test_a_prismatic_joint_has_a_margin_in_metres():
    assert found(0.006, 0.004, is_turning=False) == [(0, *PAST)]


def test_a_joint_that_goes_past_in_most_episodes_is_one_finding_for_the_dataset():
    assert found(0.1, 0.1, -1) == [(None, "throughout", None, None, "medium")]


def test_max_excess_rad_moves_the_threshold():
    assert found(0.04, settings={"joint-limit.max_excess_rad": 0.03}) == [(0, *PAST)]
