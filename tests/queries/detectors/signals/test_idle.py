from tests.support.joints import arm_moving
from tests.support.literal import detect
from tests.support.staged import VARIANT_SPAN


def found(arms, gripper_events=(), **given):
    return detect("idle", VARIANT_SPAN, episode_arms=arms, gripper_events=gripper_events, **given)


def test_a_wait_of_two_seconds_at_either_end_is_a_note():
    assert found(arm_moving(range(20, 40), range(19, 41), (0, 59))) == [
        (0, "end", 40, 60, "info"),
        (0, "start", 0, 20, "info"),
    ]


def test_an_episode_in_which_nothing_moves_asks_for_review():
    assert found(arm_moving(())) == [(0, "motionless", 0, 60, "medium")]


def test_the_motion_of_a_gripper_counts():
    closing = {"episode_index": 0, "start_frame": 10, "end_frame": 15}
    assert found(arm_moving(()), [closing]) == [(0, "end", 15, 60, "info")]


def test_max_speed_share_says_what_is_still():
    creeping = arm_moving(range(60), speed=0.05)
    assert found(creeping) == [(0, "motionless", 0, 60, "medium")]
    assert found(creeping, settings={"idle.max_speed_share": 0.04}) == []
