from tests.support.literal import detect
from tests.support.staged import per_episode

WHAT = "episode_index, dimension, start_frame, end_frame, severity, loader_effect"
SOUND = {"name": "action", "rows": 60, "min_width": 2, "max_width": 2, "bad_rows": 0}
NAN = {"bad_rows": 2, "first_bad_row": 10, "last_bad_row": 14, "first_bad_dimension": 0}


def test_a_nan_is_high_in_a_state_or_an_action_and_medium_elsewhere():
    rows = per_episode(SOUND, NAN, NAN | {"name": "observation.state"}, NAN | {"name": "next.reward"}, {})
    assert detect("non-finite", WHAT, feature_summaries=rows) == [
        (0, "action[0]", 10, 15, "high", None),
        (1, "observation.state[0]", 10, 15, "high", None),
        (2, "next.reward[0]", 10, 15, "medium", None),
    ]


def test_the_dimension_is_called_by_its_declared_name():
    views = {
        "feature_summaries": per_episode(SOUND, NAN | {"first_bad_dimension": 1}),
        "features": [{"key": "action", "names": ["shoulder", "elbow"]}],
    }
    assert detect("non-finite", "dimension", **views) == [("action[elbow]",)]


def test_null_rows_mislead_the_loader():
    rows = per_episode(SOUND, NAN | {"min_width": -1}, {"min_width": -1, "max_width": -1})
    assert detect("non-finite", f"{WHAT}, bad_frames", feature_summaries=rows) == [
        (0, "action[0]", 10, 15, "high", "misleads", 2),
        (1, "action[0]", 0, 60, "high", "misleads", 60),
    ]
