from tests.support.frames import REPEAT, filmed
from tests.support.literal import detect
from tests.support.staged import SPAN

NEW_PICTURE = {"block_change": 50, "block_mad": 3, "block_mad_two_back": 3}


def new_picture_every(frames):
    return {range(60): REPEAT, range(0, 60, frames): NEW_PICTURE}


def test_a_third_of_the_rate_is_medium_and_an_eighth_is_high():
    views = filmed(new_picture_every(3), new_picture_every(8), {})
    assert detect("low-frame-rate", SPAN, **views) == [(0, 0, 60, "medium"), (1, 0, 60, "high")]


def test_half_the_rate_is_one_note_for_the_camera():
    views = filmed(new_picture_every(2), new_picture_every(2))
    assert detect("low-frame-rate", "episode_index, camera, severity", **views) == [(None, "top", "info")]


def test_a_still_scene_and_one_that_moves_now_and_then_have_no_rate():
    views = filmed({range(60): REPEAT}, {range(60): REPEAT, (1, 3, 12, 17, 37, 38, 58): NEW_PICTURE})
    assert detect("low-frame-rate", **views) == []


def test_min_rate_share_can_make_half_the_rate_a_defect():
    settings = {"low-frame-rate.min_rate_share": 0.6}
    assert detect("low-frame-rate", SPAN, settings=settings, **filmed(new_picture_every(2))) == [(0, 0, 60, "medium")]
