from tests.support.frames import filmed
from tests.support.literal import detect

WHAT = "episode_index, start_frame, end_frame, severity, loader_effect"
SMALL = {"frame_width": 320, "frame_height": 240}


def test_frames_of_another_size_than_their_file_states_stop_the_loader():
    views = filmed({}, {range(40, 60): SMALL}, {range(60): SMALL})
    assert detect("picture-size", WHAT, **views) == [(1, 40, 60, "high", "stops"), (2, 0, 60, "high", "stops")]


def test_embedded_pictures_are_held_against_the_others_of_their_camera():
    views = filmed({}, {}, {range(60): SMALL})
    views["clips"] = [clip | {"width": None, "height": None} for clip in views["clips"]]
    assert detect("picture-size", WHAT, **views) == [(2, 0, 60, "high", "stops")]


def test_surplus_frames_and_frames_of_unknown_size_do_not_count():
    views = filmed(
        {range(50, 60): SMALL | {"is_surplus": True}}, {range(10): {"frame_width": None, "frame_height": None}}
    )
    assert detect("picture-size", **views) == []
