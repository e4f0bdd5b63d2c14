from tests.support.literal import detect
from tests.support.staged import clips, declared

WHAT = "episode_index, variant, kind, severity, loader_effect"
LOCATED = ("located", "incomplete", "high", "misleads")
SUSPECTED = ("suspected", "defect", "medium", "misleads")


def found(frames, keyframes=None, **given):
    """On one file whose four episodes should have 240 frames. Unless they are given, every frame is a keyframe."""
    runs = [{"first": place, "step": 0, "count": 1} for place in keyframes or ()]
    file = {"path": "shared.mp4", "stored_frames": frames, "indexed_frames": frames, "usual_step_s": 0.1}
    places = ({"from_s": 6 * number, "to_s": 6 * number + 6, "first_position": 60 * number} for number in range(4))
    return detect(
        "video-shifted",
        WHAT,
        declared_datasets=declared(),
        clips=clips(*(place | {"path": "shared.mp4"} for place in places)),
        video_files=[file | {"keyframes": runs or [{"first": 0, "step": 1, "count": frames}]}],
        frame_runs=[{"path": "shared.mp4", "last_s": (frames - 1) / 10}],
        **given,
    )


def test_keyframes_show_from_which_episode_on_a_file_is_shifted():
    assert found(239, keyframes=[0, 60, 119, 179]) == [(1, *LOCATED), (2, *LOCATED), (3, *LOCATED)]
    assert found(241, keyframes=[0, 60, 121, 181]) == [(2, *LOCATED), (3, *LOCATED)]


def test_a_cut_in_the_picture_shows_it_too():
    frames = [{"clip_id": 2, "frame_index": frame, "mad": 30 if frame == 59 else 4} for frame in range(60)]
    assert found(239, frame_metrics=frames) == [(2, *LOCATED), (3, *LOCATED)]


def test_where_nothing_tells_the_episodes_before_the_short_last_one_get_review():
    assert found(237)[:3] == [(0, *SUSPECTED), (1, *SUSPECTED), (2, *SUSPECTED)]


def test_a_file_of_the_right_length_is_not_shifted():
    assert found(240) == []


def test_a_file_that_is_short_by_more_than_max_lost_frames_was_cut_off():
    assert found(236) == []
    assert (0, *SUSPECTED) in found(236, settings={"video-shifted.max_lost_frames": 4})
