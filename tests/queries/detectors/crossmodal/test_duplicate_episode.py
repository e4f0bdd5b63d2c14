from tests.support.frames import filmed
from tests.support.literal import detect
from tests.support.staged import episodes, per_episode

WHAT = "episode_index, variant, severity, twin_group"
TAKE = list(range(100, 300, 10))
OTHER_TAKE = [mark + 1 for mark in TAKE]


def trajectories(*takes):
    """Each episode has one mark a row."""
    marks = ({"marks": [{"mark": mark, "row": row} for row, mark in enumerate(take)]} for take in takes)
    return {
        "episode_signals": per_episode({}, *marks),
        "episodes": episodes(*({"length": len(take)} for take in takes)),
    }


def test_copies_and_their_original_are_one_group_even_if_one_is_trimmed():
    assert detect("duplicate-episode", WHAT, **trajectories(OTHER_TAKE, TAKE, TAKE, TAKE[5:])) == [
        (1, "trajectory", "high", 1),
        (2, "trajectory", "high", 1),
        (3, "trajectory", "high", 1),
    ]


def test_the_same_footage_is_a_copy_though_most_of_its_marks_are_lost():
    takes = TAKE, [mark + 2 * bool(place % 4) for place, mark in enumerate(TAKE)], OTHER_TAKE
    views = filmed(*({(frame,): {"fingerprint": mark << 10} for frame, mark in enumerate(take)} for take in takes))
    found = detect("duplicate-episode", f"{WHAT}, camera", episodes=episodes({}, {}, {}), **views)
    assert found == [(0, "footage", "high", 0, "top"), (1, "footage", "high", 0, "top")]


def test_marks_in_another_order_or_only_where_two_episodes_meet_are_no_copy():
    next_take = TAKE[-5:] + list(range(1000, 1015))
    assert detect("duplicate-episode", **trajectories(TAKE, TAKE[::-1], next_take)) == []


def test_scripted_takes_that_share_half_their_motion_are_no_copy():
    assert detect("duplicate-episode", **trajectories(TAKE, TAKE[:12] + OTHER_TAKE[12:])) == []


def test_a_copy_in_another_dataset_is_a_note():
    views = trajectories(TAKE, TAKE)
    for rows in views.values():
        rows[1]["dataset"] = "export"
    assert detect("duplicate-episode", f"dataset, {WHAT}", **views) == [("export", 1, "trajectory", "info", None)]


def test_min_trajectory_share_moves_the_threshold():
    views = trajectories(TAKE, [mark + (place % 5 > 1) for place, mark in enumerate(TAKE)])
    assert detect("duplicate-episode", **views) == []
    found = detect("duplicate-episode", WHAT, settings={"duplicate-episode.min_trajectory_share": 0.3}, **views)
    assert found == [(0, "trajectory", "high", 0), (1, "trajectory", "high", 0)]
