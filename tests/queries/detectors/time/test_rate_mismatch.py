from tests.support.literal import detect
from tests.support.staged import clips, declared, time_facts, times


def video(fps, times_s):
    return time_facts(times_s) | {"fps": fps, "unaccounted_s": times_s[-1] - times_s[0] - 59 / fps}


def found(*videos):
    rows = clips(*videos)
    files = [{"path": row["path"], "tick_s": 1 / 30000} for row in rows]
    views = {"declared_datasets": declared(), "clips": rows, "video_files": files}
    return detect("rate-mismatch", "episode_index, severity, message", **views)


def test_even_frames_at_another_rate_than_the_declared_one_are_medium():
    assert found(video(29, times(step_s=1 / 29.97)), video(30, times(step_s=1 / 15))) == [
        (0, "medium", "The video runs at 29.97 frames/s, and fps is 29."),
        (1, "medium", "The video runs at 15 frames/s, and fps is 30."),
    ]


def test_a_fractional_rate_is_fine_where_everything_agrees():
    assert found(video(29.97, times(step_s=1 / 29.97))) == []


def test_a_pause_or_a_clip_without_times_is_no_other_rate():
    assert found(video(10, times(late_from=20, late_s=1)), {"first_s": None}) == []
