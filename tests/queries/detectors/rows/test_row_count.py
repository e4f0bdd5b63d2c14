from tests.support.literal import detect
from tests.support.staged import clips, episode_rows

WHAT = "episode_index, variant, start_frame, end_frame, kind, severity, loader_effect"
NO_RANGE = {"from_index": None, "to_index": None}


def test_where_rows_and_video_agree_only_the_metadata_is_stale():
    rows = episode_rows({"length": 65}, {"length": 55}, {"to_index": 181}, {}, {"state": "absent", "rows": None})
    assert detect("row-count", WHAT, episode_rows=rows, clips=clips({}, {}, {}, {})) == [
        (0, "length", 60, 65, "defect", "medium", None),
        (1, "length", 55, 60, "defect", "medium", None),
        (2, "index range", None, None, "defect", "medium", "misleads"),
    ]


def test_where_they_do_not_the_episode_is_incomplete():
    rows = episode_rows({"rows": 50}, {"rows": 70}, {"state": "empty", "rows": None})
    assert detect("row-count", WHAT, episode_rows=rows, clips=clips({}, {}, {})) == [
        (0, "length", 50, 60, "incomplete", "high", "misleads"),
        (1, "length", 60, 70, "incomplete", "high", "misleads"),
        (2, "no rows", 0, 60, "incomplete", "high", "stops"),
    ]


def test_a_stale_length_stops_the_v2_loader_which_needs_no_index_range():
    rows = episode_rows({"length": 65}, {}, is_v3=False)
    found = detect("row-count", WHAT, episode_rows=rows, clips=clips({}, {}))
    assert found == [(0, "length", 60, 65, "defect", "medium", "stops")]


def test_an_index_range_that_every_episode_lacks_is_reported_once():
    lack = ("no index range", None, None, "defect", "medium", "stops")
    assert detect("row-count", WHAT, episode_rows=episode_rows({}, NO_RANGE)) == [(1, *lack)]
    assert detect("row-count", WHAT, episode_rows=episode_rows(NO_RANGE, NO_RANGE)) == [(None, *lack)]
