from tests.support.joints import ACTION, STATE_NAME, eventful
from tests.support.literal import detect
from tests.support.staged import SPAN

SPIKE = {"is_spike": True, "row": 20, "end_row": 22}


def test_a_large_and_sharp_leap_and_return_is_medium():
    views = eventful(SPIKE, {}, {"size": -1}, {"size": 0.25}, {"context": 0.25}, {"is_spike": False})
    assert detect("spike", f"{SPAN}, dimension", **views) == [
        (0, 20, 22, "medium", STATE_NAME),
        (1, 20, 22, "medium", STATE_NAME),
    ]


def test_a_step_that_is_usual_for_the_joint_is_no_spike_once_three_episodes_show_that():
    rough = {"largest_step": 1}
    assert detect("spike", **eventful(SPIKE, {}, {}, {}, state=rough)) == []
    assert detect("spike", SPAN, **eventful(SPIKE, {}, state=rough)) == [(0, 20, 22, "medium")]


def test_grippers_switches_and_speeds_are_exempt():
    assert detect("spike", **eventful(SPIKE, {}, role="gripper")) == []
    assert detect("spike", **eventful(SPIKE, {}, state={"levels": 2})) == []
    assert detect("spike", **eventful(SPIKE, {"id": ACTION}, kind="velocity")) == []


def test_min_share_moves_the_threshold():
    views = eventful(SPIKE, {"size": 0.25})
    assert detect("spike", SPAN, settings={"spike.min_share": 0.12}, **views) == [(0, 20, 22, "medium")]
