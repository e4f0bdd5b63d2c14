from tests.support.joints import ACTION, STATE_NAME, eventful, joint
from tests.support.literal import detect
from tests.support.staged import SPAN, per_episode


def commanded(distance):
    return {"inner_position": distance, "whole_position": distance}


def found(*stalls, settings=None, **options):
    usual = {"id": ACTION, "rows": 60, "fps": 10, "row": 20, "end_row": 30, "value": 0, "exit_step": 0.01}
    return detect(
        "state-stuck",
        f"{SPAN}, dimension",
        settings=settings,
        state_stalls=per_episode(usual | commanded(0.5), *stalls),
        action_pairs=[{"id": ACTION, "rate_span": 2, "state_span": 2, "has_moved": True}],
        **joint(*[{}] * len(stalls), **options),
    )


def test_a_second_of_one_value_while_the_action_moves_a_quarter_of_its_range_is_high():
    assert found({}, {"end_row": 29}, commanded(0.45), {"end_row": 60, "exit_step": None}) == [
        (0, 20, 30, "high", STATE_NAME),
        (3, 20, 60, "high", STATE_NAME),
    ]


def test_a_smaller_move_counts_when_the_state_then_catches_up():
    stalls = commanded(0.1) | {"exit_step": -0.1}, commanded(0.1), commanded(0.05) | {"exit_step": 0.1}
    assert found(*stalls) == [(0, 20, 30, "high", STATE_NAME)]


def test_an_action_that_is_a_speed_is_read_as_a_rate():
    stalls = commanded(0) | {"inner_rate": 0.5, "whole_rate": 0.5}, {"inner_rate": 0, "whole_rate": 0}
    assert found(*stalls, kind="velocity") == [(0, 20, 30, "high", STATE_NAME)]


def test_a_joint_at_its_limit_a_gripper_and_a_finger_are_not_stuck():
    assert found({"value": 1}, {"value": -1}) == []
    assert found({}, role="gripper") == []
    assert found({}, role="hand") == []


def test_min_duration_s_moves_the_threshold():
    assert found({"end_row": 25}, settings={"state-stuck.min_duration_s": 0.5}) == [(0, 20, 25, "high", STATE_NAME)]


def test_a_last_joint_that_may_be_a_gripper_must_catch_up_in_a_jump_or_stand_throughout():
    views = eventful({"is_spike": False, "row": 30, "end_row": 31}, {}, {"context": 0.01}, {})
    views["contract"][0]["index"] = 0
    usual = {"id": ACTION, "rows": 60, "fps": 10, "row": 20, "end_row": 30, "value": 0} | commanded(0.5)
    stalls = per_episode(usual, {}, {}, {"row": 0, "end_row": 60})
    assert detect("state-stuck", SPAN, state_stalls=stalls, **views) == [(1, 20, 30, "medium"), (2, 0, 60, "high")]
