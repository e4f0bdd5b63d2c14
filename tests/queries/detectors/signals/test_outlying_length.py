from tests.support.literal import detect
from tests.support.staged import episodes


def found(*lengths, others=(), **given):
    rows = episodes(*({"length": length, "tasks": ["Fold"]} for length in lengths), *others)
    return detect("outlying-length", episodes=rows, **given)


def test_an_episode_over_four_times_shorter_or_longer_is_medium():
    assert found(24, 401, 26, 399, None, 0, *[100] * 5) == [(0, "short", "medium"), (1, "long", "medium")]


def test_it_takes_five_episodes_of_the_same_task():
    assert found(10, 100, 100, 100, others=[{"length": 100, "tasks": ["Wipe"]}] * 5) == []
    assert found(10, 100, 100, 100, 100) == [(0, "short", "medium")]


def test_a_length_within_the_spread_of_its_task_is_not_outlying():
    assert found(20, 50, 100, 200, 500) == []


def test_min_factor_moves_the_threshold():
    assert found(40, *[100] * 4, settings={"outlying-length.min_factor": 2}) == [(0, "short", "medium")]


def test_a_piece_that_an_export_cut_may_be_short():
    episodes = [{"episode_index": n, "length": 300, "fps": 30, "tasks": ["a"]} for n in range(7)]
    episodes[0] |= {"length": 30, "is_piece": True}
    episodes[1] |= {"length": 30, "is_piece": False}
    assert detect("outlying-length", episodes=episodes) == [(1, "short", "medium")]
