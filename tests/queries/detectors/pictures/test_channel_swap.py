from tests.support.frames import filmed
from tests.support.literal import detect
from tests.support.staged import SPAN


def coloured(warmth, coolness, by_light=0, by_hue=0):
    return {range(60): {"warmth": warmth, "coolness": coolness, "warmth_by_light": by_light, "warmth_by_hue": by_hue}}


WARM, SWAPPED = coloured(20, 5, 3, -4), coloured(5, 20, -3, 4)


def test_an_episode_that_matches_the_others_once_exchanged_is_medium():
    assert detect("channel-swap", SPAN, **filmed(WARM, SWAPPED, WARM)) == [(1, 0, 60, "medium")]


def test_several_exchanged_episodes_do_not_widen_the_usual_spread():
    episodes = [coloured(warmth, 5) for warmth in (14, 18, 22, 26, 20)]
    episodes += [coloured(5, warmth) for warmth in (19, 20, 21)]
    assert detect("channel-swap", "episode_index", **filmed(*episodes)) == [(5,), (6,), (7,)]


def test_a_scene_of_another_colour_is_no_swap():
    assert detect("channel-swap", **filmed(WARM, coloured(45, 5), WARM)) == []
    assert detect("channel-swap", **filmed(WARM, coloured(5, 20, 12, -9), WARM)) == []


def test_with_a_new_scene_in_each_episode_nothing_is_usual():
    assert (
        detect("channel-swap", **filmed(WARM, SWAPPED, coloured(40, 5), coloured(12, 9, 9), coloured(30, 2, -8))) == []
    )


def test_it_takes_three_episodes():
    assert detect("channel-swap", **filmed(WARM, SWAPPED)) == []


def test_min_distance_says_how_much_colour_it_takes():
    views = filmed(coloured(2, 1), coloured(1, 2), coloured(2, 1))
    assert detect("channel-swap", **views) == []
    assert detect("channel-swap", SPAN, settings={"channel-swap.min_distance": 2}, **views) == [(1, 0, 60, "medium")]
