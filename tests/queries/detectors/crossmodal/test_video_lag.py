from tests.support.literal import detect
from tests.support.staged import per_episode

FOLLOWS = {"camera": "wrist", "arm": "left", "fps": 30, "has_moved": True, "evidence": 10, "speed_evidence": 4}


def found(*lags, correlation=0.8, **given):
    motion = per_episode(FOLLOWS | {"speed_correlation": correlation}, *({"lag_frames": lag} for lag in lags))
    mounts = [{"camera": "wrist", "mount": "arm", "arm": "left"}]
    return detect("video-lag", camera_arm_motion=motion, camera_mounts=mounts, **given)


def test_a_steady_lag_is_one_note_and_none_is_nothing():
    assert found(3, 3, 3) == [(None, "steady", "info")]
    assert found(0, 0, None) == []


def test_a_lag_unlike_those_of_the_other_episodes_asks_for_review():
    assert found(4, -4, 3, 0, 0, 0, 0) == [(0, "unusual", "medium"), (1, "unusual", "medium")]


def test_a_lag_over_max_lag_s_asks_for_review_however_steady():
    assert found(7, 7) == [(0, "large", "medium"), (1, "large", "medium")]
    assert found(7, 7, settings={"video-lag.max_lag_s": 0.3}) == [(None, "steady", "info")]


def test_a_lag_at_a_low_correlation_is_not_trusted():
    assert found(10, 10, correlation=0.39) == []


def test_the_best_of_many_lags_in_a_short_clip_is_chance():
    motion = per_episode(FOLLOWS | {"speed_correlation": 0.45, "lag_frames": 11}, {"speed_evidence": 2.2}, {})
    mounts = [{"camera": "wrist", "mount": "arm", "arm": "left"}]
    assert detect("video-lag", camera_arm_motion=motion, camera_mounts=mounts) == [(1, "large", "medium")]
