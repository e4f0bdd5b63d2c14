from tests.support.literal import detect
from tests.support.staged import episode_rows, episodes, task_table

OPEN, CLOSE = "Open the box", "Close the box"


def found(*listed_and_used):
    return detect(
        "task-mismatch",
        "episode_index, severity",
        tasks=task_table(OPEN, CLOSE),
        episodes=episodes(*({"tasks": listed} for listed, _ in listed_and_used)),
        episode_rows=episode_rows(*({"task_indexes": used} for _, used in listed_and_used)),
    )


def test_a_listed_task_that_training_does_not_receive_is_medium():
    assert found(([CLOSE], [0]), (["Open the red box"], [0]), ([OPEN, "Wave"], [0]), ([OPEN], [0])) == [
        (0, "medium"),
        (1, "medium"),
        (2, "medium"),
    ]


def test_several_tasks_may_be_listed_in_any_order():
    assert found(([CLOSE, OPEN], [0, 1])) == []


def test_nothing_is_compared_where_either_side_has_no_text():
    assert found(([], [0]), (None, [0]), ([OPEN], None), ([OPEN], [7])) == []
