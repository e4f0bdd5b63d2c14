from tests.support.literal import detect
from tests.support.staged import problems


def test_all_that_was_rebuilt_is_told_once_and_stops_the_loader():
    found = problems(("unfinished", "data/a.parquet"), ("unfinished", "meta/episodes"), ("unsaved", "data/a.parquet"))
    assert detect("not-finalised", "episode_index, severity, loader_effect", problems=found) == [
        (None, "medium", "stops")
    ]


def test_other_problems_are_not_its_own():
    assert detect("not-finalised", problems=problems(("absent", "meta/episodes"))) == []
