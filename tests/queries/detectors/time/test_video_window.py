from tests.support.literal import detect
from tests.support.staged import clips, declared


def found(*changes, version="v3.0"):
    views = {"declared_datasets": declared(version), "clips": clips(*changes)}
    return detect("video-window", "episode_index, camera, severity", **views)


def test_a_span_that_is_a_frame_too_long_or_too_short_is_medium():
    assert found({"to_s": 6.1}, {"from_s": 6, "to_s": 11.9}) == [(0, "top", "medium"), (1, "top", "medium")]


def test_a_span_that_rounds_to_the_length_or_has_no_end_is_not_reported():
    assert found({}, {"to_s": 6.04}, {"to_s": None}) == []


def test_a_span_with_too_few_or_too_many_frames_is_reported_as_such_instead():
    assert found({"to_s": 5, "indexed_frames": 50}, {"to_s": 7, "indexed_frames": 70}) == []


def test_only_v3_declares_spans():
    assert found({"to_s": 7}, version="v2.1") == []
