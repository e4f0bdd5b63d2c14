from tests.support.literal import detect
from tests.support.staged import VARIANT_SPAN, per_episode

FOLLOWS = {
    "dimension": "action[elbow]", "role": "joint", "rows": 300, "fps": 30, "moving_rows": 200, "correlation": 0.9,
    "opposite_correlation": -0.1, "agreement": 0.95, "lag_s": 0.1, "usual_lag_frames": 3,
}  # fmt: skip
FLIPPED = {"correlation": 0.1, "opposite_correlation": -0.9, "opposite_lag_s": 0.1, "agreement": 0.05}


def found(*joints, columns=VARIANT_SPAN, **given):
    return detect("action-state-mismatch", columns, joint_lags=per_episode(FOLLOWS, *joints), **given)


def test_a_joint_is_flipped_or_disagrees():
    joints = FLIPPED, {"agreement": 0.6}, {"agreement": 0.7}, {"agreement": None}, {"agreement": 0.6, "moving_rows": 5}
    assert found(*joints, columns=f"{VARIANT_SPAN}, dimension") == [
        (0, "flipped", 0, 300, "medium", "action[elbow]"),
        (1, "disagrees", 0, 300, "medium", "action[elbow]"),
    ]


def test_a_state_that_is_ahead_far_behind_or_at_an_unusual_lag_flags_the_episode():
    assert found(
        {"lag_s": -0.2}, {"lag_s": 0.5, "usual_lag_frames": 15}, {"lag_s": 0.4}, {"lag_s": 0.3}, {"lag_s": -0.07}
    ) == [
        (0, "state leads", 0, 300, "medium"),
        (1, "long lag", 0, 300, "medium"),
        (2, "unusual lag", 0, 300, "medium"),
    ]


def test_one_late_joint_of_three_and_slow_fingers_are_no_fault():
    finger = {"episode_index": 1, "role": "hand", "lag_s": 0.6, "usual_lag_frames": 18}
    assert found({"lag_s": 0.6}, {"episode_index": 0}, {"episode_index": 0}, finger) == []


def test_max_lag_s_moves_the_threshold():
    assert found({}, settings={"action-state-mismatch.max_lag_s": 0.05}) == [(0, "long lag", 0, 300, "medium")]


def test_one_swing_that_looks_reversed_at_a_lag_that_no_state_has_is_no_flip():
    either_way = {"correlation": 0.72, "opposite_correlation": -0.83}
    lags = [either_way | {"opposite_lag_s": lag_s} for lag_s in (-0.5, 0.1, 0.9, 0.9)]
    lags[2] |= {"usual_lag_frames": 27}
    flagged = found(*lags, columns="episode_index, variant")
    assert flagged == [(1, "flipped"), (2, "flipped")]


def test_a_finger_is_flipped_only_by_long_or_clear_evidence():
    finger = FLIPPED | {"role": "hand", "opposite_correlation": -0.75}
    brief = finger | {"moving_rows": 20}
    assert found(brief, finger, brief | {"opposite_correlation": -0.95}, columns="episode_index") == [(1,), (2,)]
