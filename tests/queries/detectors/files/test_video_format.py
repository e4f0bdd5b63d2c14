from tests.support.literal import detect
from tests.support.staged import clips, declared

FORMAT = {"width": 640, "height": 480, "codec": "av1", "pixel_format": "yuv420p"}
SMALL = {"width": 320, "height": 240}


def found(*videos, camera=None):
    return detect(
        "video-format",
        declared_datasets=declared(),
        cameras=[{"camera": "top"} | FORMAT | (camera or {})],
        clips=clips(*(FORMAT | video for video in videos)),
    )


def test_a_wrong_declaration_is_reported_once_and_only_the_size_is_more_than_a_note():
    assert found({}, {}, camera=SMALL | {"codec": "h264", "pixel_format": "yuv444p"}) == [
        (None, "codec", "info"),
        (None, "pixel format", "info"),
        (None, "size", "medium"),
    ]


def test_an_episode_of_another_size_than_the_others_is_high():
    assert found({}, SMALL, {}) == [(1, "odd size", "high")]


def test_of_two_equally_common_sizes_the_declared_one_is_right():
    assert found(SMALL, {}) == [(0, "odd size", "high")]


def test_the_name_of_an_encoder_stands_for_its_codec():
    assert found({}, camera={"codec": "libsvtav1"}) == []


def test_what_is_not_declared_cannot_differ():
    assert found({}, camera=dict.fromkeys(FORMAT)) == []
