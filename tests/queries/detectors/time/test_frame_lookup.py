from tests.support.literal import detect
from tests.support.staged import clips, stamped, times

WHAT = "episode_index, variant, start_frame, end_frame, severity, loader_effect"
LATE = times(late_from=20, late_s=0.00325)


def video(*starts_s):
    """One file at 10 frames a second, with a run of 60 frames from each start."""
    runs = [{"position": 60 * number, "frames": 60, "first_s": start_s} for number, start_s in enumerate(starts_s)]
    file = {
        "path": "a.mp4", "record_key": 1, "base_fps": 10, "usual_step_s": 0.1, "tick_s": 0.001,
        "indexed_frames": 60 * len(runs), "stored_frames": 60 * len(runs),
        "pts": [{"first": round(1000 * start_s), "step": 100, "count": 60} for start_s in starts_s],
    }  # fmt: skip
    return {
        "video_files": [file],
        "frame_runs": [run | {"file_key": 1, "step_s": 0.1} for run in runs],
        "clips": clips(
            *({"path": "a.mp4", "from_s": run["first_s"], "first_position": run["position"]} for run in runs)
        ),
    }


def test_the_first_row_that_raises_or_gets_a_wrong_frame_is_reported():
    one_frame_early = times(late_from=30, late_s=-0.1)
    past_the_end = times(late_from=59, late_s=1)
    views = video(0, 6, 12, 18) | stamped(times(), LATE, one_frame_early, past_the_end)
    assert detect("frame-lookup", WHAT, **views) == [
        (1, "both backends", 20, 21, "medium", "stops"),
        (2, "both backends", 30, 31, "medium", "misleads"),
        (3, "both backends", 59, 60, "medium", "stops"),
    ]


def test_the_tolerance_that_is_reported_is_enough():
    views = video(0) | stamped(LATE)
    assert detect("frame-lookup", "tolerance_s", **views) == [(0.0033,)]
    assert detect("frame-lookup", settings={"frame-lookup.tolerance_s": 0.0033}, **views) == []


def test_a_gap_between_episodes_throws_off_only_torchcodec():
    views = video(0, 6.07) | stamped(times(), times())
    assert detect("frame-lookup", WHAT, **views) == [(1, "torchcodec", 0, 1, "medium", "stops")]


def test_the_v2_loader_refuses_uneven_steps_even_without_video():
    found = detect("frame-lookup", f"{WHAT}, tolerance_s", **stamped(times(), LATE, is_v3=False))
    assert found == [(1, "both backends", 20, 21, "medium", "stops", 0.0033)]
