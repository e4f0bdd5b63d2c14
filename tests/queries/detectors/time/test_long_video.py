from tests.support.literal import detect
from tests.support.staged import declared


def found(*ends_s, version="v3.0"):
    runs = [{"path": f"{number}.mp4", "last_s": end_s} for number, end_s in enumerate(ends_s)]
    return detect("long-video", "episode_index, path, severity", declared_datasets=declared(version), frame_runs=runs)


def test_files_past_1024_seconds_are_one_note_that_names_the_longest():
    assert found(1025, 2000, 60) == [(None, "1.mp4", "info")]


def test_a_file_of_1024_seconds_is_short_enough():
    assert found(1024) == []


def test_loose_videos_may_have_any_length():
    assert found(2000, version="videos") == []
