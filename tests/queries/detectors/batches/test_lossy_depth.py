from tests.support.literal import detect
from tests.support.staged import per_episode


def found(*formats, is_depth=True):
    clips = per_episode(
        {"camera": "depth", "path": "a.mp4", "is_depth": is_depth}, *({"pixel_format": f} for f in formats)
    )
    return detect("lossy-depth", "episode_index, severity", clips=clips)


def test_an_episode_in_8_bit_colour_among_true_depth_is_high():
    assert found("gray12le", "yuv420p", "yuv420p10le", "gray16le", None) == [(1, "high")]


def test_a_camera_that_is_so_throughout_is_told_once():
    assert found("yuv420p", "yuvj444p") == [(None, "medium")]


def test_a_colour_camera_is_not_concerned():
    assert found("yuv420p", is_depth=False) == []
