from tests.support.literal import detect
from tests.support.staged import episode_rows

WHAT = "episode_index, variant, severity, loader_effect"


def test_a_break_in_frame_index_is_reported_at_its_row():
    rows = episode_rows({}, {"frame_break_row": 0, "frame_break_value": 1}, {"frame_break_row": 20})
    assert detect("row-order", f"{WHAT}, start_frame, end_frame", episode_rows=rows) == [
        (1, "frame_index", "medium", None, 0, 1),
        (2, "frame_index", "medium", None, 20, 21),
    ]


def test_an_episode_whose_rows_are_not_those_of_its_range_misleads_the_loader():
    rows = episode_rows(
        {},
        {"from_index": 61, "to_index": 121},
        {"index_break_row": 20, "index_break_value": 7},
        {"is_contiguous": False},
        {"first_index": None},
    )
    assert detect("row-order", WHAT, episode_rows=rows) == [
        (1, "position", "medium", "misleads"),
        (2, "index", "medium", "misleads"),
        (3, "interleaved", "medium", "misleads"),
    ]


def test_an_index_that_restarts_in_every_episode_is_reported_once_and_is_a_note_in_v2():
    restarts = [{"first_index": 0}] * 3
    assert detect("row-order", WHAT, episode_rows=episode_rows(*restarts)) == [(None, "index", "medium", "misleads")]
    assert detect("row-order", WHAT, episode_rows=episode_rows(*restarts, is_v3=False)) == [
        (None, "index", "info", None)
    ]


def test_a_shift_of_all_later_episodes_is_reported_once_at_the_first():
    shifted = ({"first_index": start, "from_index": start, "to_index": start + 60} for start in (70, 130))
    [(*finding, message)] = detect("row-order", f"{WHAT}, message", episode_rows=episode_rows({}, *shifted))
    assert finding[0] is None
    assert finding[2:] == ["medium", "misleads"]
    assert "episode 1 " in message.lower()


def test_the_shift_after_missing_rows_is_not_reported_again():
    assert detect("row-order", episode_rows=episode_rows({"rows": 50}, {"position": 50}, {"position": 110})) == []
