from tests.support.literal import detect
from tests.support.staged import declared

WHAT = "path, severity, loader_effect"


def run(path, position, is_own=False, is_seen_by_loader=True):
    facts = {"episode_index": 0, "first_row": 0, "rows": 60}
    return facts | {"path": path, "position": position, "is_own": is_own, "is_seen_by_loader": is_seen_by_loader}


def test_a_leftover_file_misleads_the_v3_loader_only_if_it_sorts_early_and_is_seen():
    runs = [
        run("early", 0),
        run("early", 60),
        run("hidden", 120, is_seen_by_loader=False),
        run("kept", 120, is_own=True),
        run("late", 180),
    ]
    assert detect("stray-rows", WHAT, declared_datasets=declared(), row_runs=runs) == [
        ("early", "medium", "misleads"),
        ("hidden", "medium", None),
        ("late", "medium", None),
    ]


def test_any_leftover_file_stops_the_v2_loader():
    runs = [run("kept", 0, is_own=True), run("late", 60)]
    assert detect("stray-rows", WHAT, declared_datasets=declared("v2.1"), row_runs=runs) == [
        ("late", "medium", "stops")
    ]
