from tests.support.frames import filmed
from tests.support.literal import detect
from tests.support.staged import SPAN

ALTERNATING = {"block_mad": 20, "block_mad_two_back": 2}


def test_frames_that_resemble_the_one_two_back_are_high_across_a_short_gap():
    views = filmed({range(10, 30): ALTERNATING}, {range(10, 20): ALTERNATING, range(23, 30): ALTERNATING}, {})
    assert detect("interleaved", SPAN, **views) == [(0, 10, 30, "high"), (1, 10, 30, "high")]


def test_a_brief_or_faint_alternation_and_hunting_exposure_are_not_interleaved():
    views = filmed(
        {range(10, 14): ALTERNATING},
        {range(60): {"block_mad": 1.9, "block_mad_two_back": 0}},
        {range(60): ALTERNATING | {"gray_step": 19}},
        {range(60): ALTERNATING | {"block_mad_two_back": None}},
    )
    assert detect("interleaved", **views) == []


def test_max_two_back_share_says_how_alike_the_frames_must_be():
    views = filmed({range(10, 30): ALTERNATING | {"block_mad_two_back": 14}})
    assert detect("interleaved", **views) == []
    settings = {"interleaved.max_two_back_share": 0.75}
    assert detect("interleaved", SPAN, settings=settings, **views) == [(0, 10, 30, "high")]
