from tests.support.frames import filmed
from tests.support.literal import detect
from tests.support.staged import SPAN

FAR = {"block_mad": 30, "block_mad_two_back": 30}
AFTER_FAR = {"block_mad_two_back": 30}


def detour(frame, size=30):
    return {(frame, frame + 1): {"block_mad": size}, (frame, frame + 2): {"block_mad_two_back": size}}


def cuts(*frames):
    return {tuple(frame + 1 for frame in frames): AFTER_FAR, frames: FAR}


def test_a_frame_that_is_far_from_two_neighbours_that_are_alike_is_stray():
    assert detect("stray-frames", SPAN, **filmed(detour(20), detour(20, 8), {})) == [(0, 20, 21, "medium")]


def test_a_camera_that_shakes_has_no_stray_frame():
    shaking = {range(15, 25): {"block_mad": 10, "block_mad_two_back": 5}}
    assert detect("stray-frames", SPAN, **filmed(shaking, detour(20, 10))) == [(1, 20, 21, "medium")]


def test_a_few_frames_between_two_cuts_or_before_the_first_are_stray():
    assert detect("stray-frames", SPAN, **filmed(cuts(20, 23), cuts(3), cuts(20), cuts(20, 40))) == [
        (0, 20, 23, "medium"),
        (1, 0, 3, "medium"),
    ]


def test_a_blank_frame_and_one_with_a_seam_are_stray_amid_any_motion():
    blank, torn = {(20,): {"contrast": 0, "edge_strength": 0}}, {(30,): {"seam": 5}}
    table_edge = {range(60): {"seam": 5}}
    views = filmed(blank, torn, table_edge, usual=FAR)
    assert detect("stray-frames", SPAN, **views) == [(0, 20, 21, "medium"), (1, 30, 31, "medium")]


def test_min_detour_factor_moves_the_threshold():
    settings = {"stray-frames.min_detour_factor": 1.5}
    assert detect("stray-frames", SPAN, settings=settings, **filmed(detour(20, 8))) == [(0, 20, 21, "medium")]
