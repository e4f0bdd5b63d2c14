from tests.support.literal import detect
from tests.support.staged import episodes, per_episode

USUAL = {"feature": "action", "min": [0, 0], "max": [1, 0.01]}


def found(*odd, usual=8, **given):
    changes = [*odd, *[{}] * usual]
    views = {"episodes": episodes(*[{}] * len(changes)), "episode_statistics": per_episode(USUAL, *changes)}
    return detect("statistics-outlier", "episode_index, dimension, severity", **views, **given)


def test_an_episode_that_reaches_over_ten_ranges_outside_is_medium():
    assert found({"max": [12, 0.01]}, {"min": [0, -11]}, {"max": [11, 0.01]}, {"max": [None, None]}) == [
        (0, "action", "medium"),
        (1, "action", "medium"),
    ]


def test_a_joint_that_few_episodes_move_is_no_outlier():
    assert found({"max": [1, 1]}) == []


def test_a_few_episodes_have_no_usual_range():
    assert found({"max": [100, 0.01]}, usual=3) == []


def test_min_ranges_moves_the_threshold():
    assert found({"max": [4, 0.01]}, settings={"statistics-outlier.min_ranges": 2}) == [(0, "action", "medium")]
