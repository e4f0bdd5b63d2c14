from tests.support.literal import detect
from tests.support.staged import declared, episodes, problems

WHAT = "variant, kind, severity, loader_effect"


def test_a_lost_file_is_high_and_one_that_only_stops_the_loader_is_medium():
    codes = ["absent", "blank-line", "encoding", "hidden-file", "unparsable", "key"]
    assert detect("metadata-unreadable", WHAT, problems=problems(*((code, "meta/info.json") for code in codes))) == [
        ("absent", "unreadable", "high", "stops"),
        ("blank-line", "defect", "medium", "stops"),
        ("encoding", "defect", "medium", "stops"),
        ("hidden-file", "defect", "medium", "stops"),
        ("unparsable", "unreadable", "high", "stops"),
    ]


def test_a_file_that_the_loader_does_not_read_is_medium():
    rows = problems(("unparsable", "meta/modality.json"), ("unparsable", "meta/stats.json"), version="v2.1")
    assert detect("metadata-unreadable", WHAT, problems=rows) == [("unparsable", "unreadable", "medium", None)] * 2


def test_broken_episode_statistics_stop_the_v2_loader():
    record = {"table_name": "statistics", "path": "meta/episodes_stats.jsonl"}
    views = {"declared_datasets": declared("v2.1"), "records": [record | {"error": "bad JSON"}, record]}
    assert detect("metadata-unreadable", WHAT, **views) == [("unparsable", "unreadable", "high", "stops")]


def test_an_episode_that_no_row_describes_is_excluded_only_in_v3():
    what, rows = "episode_index, variant, kind, severity", episodes({}, {"is_listed": False})
    found = detect("metadata-unreadable", what, declared_datasets=declared(), episodes=rows)
    assert found == [(1, "episode not listed", "unreadable", "high")]
    found = detect("metadata-unreadable", what, declared_datasets=declared("v2.1"), episodes=rows)
    assert found == [(1, "episode not listed", "defect", "medium")]
