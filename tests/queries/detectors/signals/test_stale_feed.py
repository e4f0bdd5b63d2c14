from tests.support.joints import STATE, joint
from tests.support.literal import detect
from tests.support.staged import LENGTH, SPAN


def test_leaps_of_several_joints_must_be_many_and_most_of_the_changes():
    def leaps(episode, rows, joints=2):
        event = {"episode_index": episode, "id": STATE, "is_spike": False, "side": "state", "role": "joint"}
        return [event | {"row": row} for row in rows] * joints

    events = leaps(0, (10, 20, 30)) + leaps(1, (10, 20)) + leaps(2, (10, 20, 30)) + leaps(3, (10, 20, 30), 1)
    views = joint({"changes": 4}, {"changes": 2}, {"changes": 50}, {"changes": 3})
    assert detect("stale-feed", SPAN, signal_events=events, **views) == [(0, 0, LENGTH, "medium")]
