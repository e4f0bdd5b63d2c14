from tests.support.literal import detect
from tests.support.staged import per_episode

USUAL = {"length": 300, "duration_s": 10, "tasks": ["Pick."]}


def test_a_take_of_a_moment_is_high_unless_all_are_so_short_or_it_is_a_cut_piece():
    brief = {"length": 2, "duration_s": 0.07}
    episodes = per_episode(USUAL, {}, brief, {"length": 18, "duration_s": 0.6}, brief | {"is_piece": True}, {})
    assert detect("empty-take", episodes=episodes) == [(1, "aborted", "high")]
    assert detect("empty-take", episodes=per_episode(USUAL, brief, brief)) == []


def without_grasp(missing, count, **change):
    return detect(
        "empty-take",
        episodes=per_episode(USUAL, *(change if n in missing else {} for n in range(count))),
        episode_activity=per_episode({"first_moving_row": 0}, *[{}] * count),
        gripper_events=[{"episode_index": n} for n in range(count) if n not in missing],
    )


def test_a_take_without_a_grasp_counts_where_nearly_all_of_its_task_have_one():
    assert without_grasp([3], 20) == [(3, "no grasp", "medium")]
    assert without_grasp([3], 19) == []
    assert without_grasp([3, 4, 5], 20) == []
    assert without_grasp([3], 25, tasks=["Push."]) == []
