from tests.support.joints import ACTION, STATE_NAME, eventful
from tests.support.literal import detect
from tests.support.staged import SPAN

JUMP = {"is_spike": False, "row": 20, "end_row": 21}


def test_a_large_and_sharp_step_is_medium():
    views = eventful(JUMP, {}, {"size": -1}, {"size": 0.25}, {"context": 0.25}, {"is_spike": True})
    assert detect("jump", f"{SPAN}, dimension", **views) == [
        (0, 20, 21, "medium", STATE_NAME),
        (1, 20, 21, "medium", STATE_NAME),
    ]


def test_a_dimension_that_steps_like_this_in_most_episodes_works_that_way():
    assert detect("jump", **eventful(JUMP, {}, {}, {}, state={"largest_step": 1})) == []


def test_a_finger_must_step_by_half_its_range_and_a_gripper_is_exempt():
    assert detect("jump", SPAN, **eventful(JUMP, {"size": 0.9}, {"size": 1}, role="hand")) == [(1, 20, 21, "medium")]
    assert detect("jump", **eventful(JUMP, {}, role="gripper")) == []


def test_a_step_that_its_action_asked_for_must_be_too_fast_for_motion():
    views = eventful(JUMP, {"size": 1}, {"size": 1.5}, {"size": 1})
    for episode in views["episode_signals"][:2]:
        episode["events"].append(episode["events"][0] | {"id": ACTION, "row": 18, "end_row": 19, "context": 1})
    settings = {"signal-events.min_share_per_s": 6}
    assert detect("jump", SPAN, settings=settings, **views) == [(1, 20, 21, "medium"), (2, 20, 21, "medium")]
