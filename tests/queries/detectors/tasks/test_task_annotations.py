from tests.support.literal import detect
from tests.support.staged import declared, episodes


def found(annotated):
    views = {"declared_datasets": declared(annotated_episodes=annotated), "episodes": episodes({}, {}, {})}
    return detect("task-annotations", "episode_index, severity", **views)


def test_an_episode_with_two_rows_or_none_is_medium():
    assert found([0, 1, 1]) == [(1, "medium"), (2, "medium")]


def test_a_row_of_no_episode_is_a_finding_for_the_dataset():
    assert found([0, 1, 2, 7, None]) == [(None, "medium")] * 2


def test_one_row_for_each_episode_in_any_order_is_sound():
    assert found([2, 0, 1]) == []


def test_the_file_is_optional():
    assert found(None) == []
