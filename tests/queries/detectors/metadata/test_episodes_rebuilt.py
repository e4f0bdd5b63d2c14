from tests.support.literal import detect
from tests.support.staged import problems


def test_rebuilt_episodes_are_a_note_that_names_the_state_table():
    rows = problems(("rebuilt", "state.parquet"), version="videos")
    assert detect("episodes-rebuilt", "episode_index, path, severity", problems=rows) == [
        (None, "state.parquet", "info")
    ]


def test_other_problems_are_no_rebuild():
    assert detect("episodes-rebuilt", problems=problems(("absent", "meta/episodes.jsonl"))) == []
