from tests.support.frames import filmed
from tests.support.literal import detect
from tests.support.staged import SPAN


def coloured(warmth, coolness):
    return {range(60): {"warmth": warmth, "coolness": coolness}}


WARM, SWAPPED = coloured(20, 5), coloured(5, 20)


def test_an_episode_that_matches_the_others_once_exchanged_is_medium():
    assert detect("channel-swap", SPAN, **filmed(WARM, SWAPPED, WARM)) == [(1, 0, 60, "medium")]


def test_a_scene_of_another_colour_is_no_swap():
    assert detect("channel-swap", **filmed(WARM, coloured(45, 5), WARM)) == []


def test_it_takes_three_episodes():
    assert detect("channel-swap", **filmed(WARM, SWAPPED)) == []


def test_min_distance_says_how_much_colour_it_takes():
    views = filmed(coloured(2, 1), coloured(1, 2), coloured(2, 1))
    assert detect("channel-swap", **views) == []
    assert detect("channel-swap", SPAN, settings={"channel-swap.min_distance": 2}, **views) == [(1, 0, 60, "medium")]
