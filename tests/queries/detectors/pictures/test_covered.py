from tests.support.frames import filmed
from tests.support.literal import detect
from tests.support.staged import SPAN

FLAT = {"edge_strength": 16, "contrast": 8, "peak_gray": 125}


def test_a_flat_picture_is_medium_from_half_a_second_and_high_from_two():
    views = filmed({range(10, 14): FLAT}, {range(10, 15): FLAT}, {range(10, 29): FLAT}, {range(10, 30): FLAT})
    assert detect("covered", SPAN, **views) == [(1, 10, 15, "medium"), (2, 10, 29, "medium"), (3, 10, 30, "high")]


def test_a_picture_with_an_edge_or_contrast_or_that_is_dark_or_clipped_is_not_covered():
    misses = [{"edge_strength": 17}, {"contrast": 9}, {"peak_gray": 27}, {"mean_gray": 250}, {"contrast": None}]
    assert detect("covered", **filmed(*({range(60): FLAT | miss} for miss in misses))) == []


def test_high_from_s_moves_the_grade():
    views = filmed({range(10, 20): FLAT})
    assert detect("covered", SPAN, settings={"covered.high_from_s": 1}, **views) == [(0, 10, 20, "high")]
