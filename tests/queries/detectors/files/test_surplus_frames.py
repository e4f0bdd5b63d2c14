from tests.support.literal import detect
from tests.support.staged import SPAN, clips, episode_rows


def test_frames_after_the_last_row_are_medium():
    rows = clips(*({"indexed_frames": frames} for frames in (61, 90, 60, 59, None)))
    assert detect("surplus-frames", SPAN, clips=rows) == [(0, 60, 61, "medium"), (1, 60, 90, "medium")]


def test_rows_beyond_a_stale_length_keep_their_frames():
    views = {
        "clips": clips({"indexed_frames": 70}, {"indexed_frames": 75}),
        "episode_rows": episode_rows({"rows": 70}, {"rows": 70}),
    }
    assert detect("surplus-frames", SPAN, **views) == [(1, 70, 75, "medium")]
