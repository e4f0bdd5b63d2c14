from tests.support.frames import FIXED, filmed
from tests.support.literal import detect
from tests.support.staged import VARIANT_SPAN

DIM = {"mean_gray": 20, "peak_gray": 40}
GLARING = {"mean_gray": 200, "bright_ratio": 0.4}


def hunting(step, **facts):
    return {range(10, 20, 2): {"gray_step": step} | facts, range(11, 20, 2): {"gray_step": -step} | facts}


def test_mostly_black_or_clipped_pixels_are_medium_even_if_all_is_black():
    views = filmed(
        {range(10, 15): {"black_ratio": 0.75}},
        {range(10, 15): {"bright_ratio": 0.75}},
        {range(10, 15): {"black_ratio": 1}},
        {range(10, 14): {"black_ratio": 0.75}},
        {range(10, 20): {"black_ratio": 0.74}, range(30, 40): {"bright_ratio": 0.74}},
    )
    assert detect("exposure", VARIANT_SPAN, **views) == [
        (0, "dark", 10, 15, "medium"),
        (1, "bright", 10, 15, "medium"),
        (2, "dark", 10, 15, "medium"),
    ]


def test_a_fixed_camera_is_held_against_its_norm():
    views = filmed({range(10, 20): DIM}, {range(10, 20): GLARING}, usual=FIXED)
    assert detect("exposure", VARIANT_SPAN, **views) == [(0, "dark", 10, 20, "medium"), (1, "bright", 10, 20, "medium")]
    assert detect("exposure", preset="reference", **views) == []


def test_a_camera_that_moves_needs_a_step_or_a_whole_episode_far_from_its_norm():
    views = filmed(
        {range(10, 20): DIM, (10,): {"gray_step": -100}, (20,): {"gray_step": 100}},
        {range(10, 20): GLARING, (10,): {"gray_step": 80}, (20,): {"gray_step": -80}},
        {range(60): DIM},
        {range(10, 20): DIM, range(30, 40): GLARING},
    )
    assert detect("exposure", VARIANT_SPAN, **views) == [
        (0, "dark", 10, 20, "medium"),
        (1, "bright", 10, 20, "medium"),
        (2, "dark", 0, 60, "medium"),
    ]


def test_hunting_is_all_of_the_picture_going_up_and_down():
    fade = {range(10, 20): {"gray_step": 6, "block_mad": 6}}
    swell = fade | {range(15, 20): {"gray_step": -6}}
    views = filmed(
        hunting(6, block_mad=6), hunting(6, block_mad=20), hunting(2, block_mad=2), fade, hunting(6, block_mad=None),
        swell,
    )  # fmt: skip
    assert detect("exposure", VARIANT_SPAN, **views) == [
        (0, "hunting", 10, 20, "medium"),
        (4, "hunting", 10, 20, "medium"),
    ]


def test_min_black_ratio_moves_the_threshold():
    views = filmed({range(10, 20): {"black_ratio": 0.5}})
    assert detect("exposure", settings={"exposure.min_black_ratio": 0.5}, **views) == [(0, "dark", "medium")]
