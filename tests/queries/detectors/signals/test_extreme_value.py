from tests.support.joints import ACTION_NAME, STATE_NAME, joint
from tests.support.literal import detect
from tests.support.staged import VARIANT_SPAN

WHAT = f"{VARIANT_SPAN}, dimension"


def scaled(factor):
    return {"low": -factor, "q01": -factor, "q99": factor, "high": factor, "span": 2 * factor}


def test_a_value_more_than_a_range_outside_the_range_is_reported_at_its_row():
    assert detect("extreme-value", WHAT, **joint({"high": 3.1}, {"low": -3.1}, {"high": 2.9}, {})) == [
        (0, "range", 40, 41, "medium", STATE_NAME),
        (1, "range", 10, 11, "medium", STATE_NAME),
    ]


def test_an_episode_in_other_units_is_reported_once():
    assert detect("extreme-value", WHAT, **joint(scaled(57.3), scaled(1 / 57.3), {}, {}, {})) == [
        (0, "units", 0, 60, "high", "observation.state"),
        (1, "units", 0, 60, "high", "observation.state"),
    ]


def test_grippers_and_switches_are_exempt():
    assert detect("extreme-value", **joint({"high": 9}, scaled(57.3), {}, {}, role="gripper")) == []
    assert detect("extreme-value", **joint({"high": 9, "levels": 3}, {"levels": 2})) == []


def test_margin_moves_the_threshold():
    found = detect("extreme-value", WHAT, settings={"extreme-value.margin": 0.25}, **joint({}, action={"high": 2}))
    assert found == [(0, "range", 40, 41, "medium", ACTION_NAME)]
