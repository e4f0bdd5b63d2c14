from tests.support.literal import detect
from tests.support.staged import declared, episode_rows, episodes, task_table

WHAT = "variant, severity, loader_effect"
TRUE = {"total_episodes": 2, "total_frames": 120, "total_tasks": 1, "total_videos": 2}


def found(version="v3.0", **totals):
    return detect(
        "stale-totals",
        WHAT,
        declared_datasets=declared(version, **TRUE | totals),
        episodes=episodes({}, {}),
        episode_rows=episode_rows({}, {}),
        tasks=task_table("Fold the towel"),
        cameras=[{"camera": "top", "is_embedded": False}, {"camera": "side", "is_embedded": True}],
    )


def test_too_many_episodes_or_frames_stop_the_v3_loader_and_the_other_totals_are_notes():
    assert found(total_episodes=3, total_frames=121, total_tasks=2, total_videos=4) == [
        ("total_episodes", "medium", "stops"),
        ("total_frames", "medium", "stops"),
        ("total_tasks", "info", None),
        ("total_videos", "info", None),
    ]


def test_too_few_frames_mislead_only_the_v3_loader():
    assert found(total_frames=119) == [("total_frames", "medium", "misleads")]
    assert found("v2.1", total_frames=119) == [("total_frames", "info", None)]


def test_a_total_that_is_true_or_not_given_is_not_stale():
    assert found() == []
    assert found(**dict.fromkeys(TRUE)) == []


def test_a_dataset_without_episodes_stops_the_loader():
    assert detect("stale-totals", WHAT, declared_datasets=declared(total_episodes=0)) == [
        ("no episodes", "medium", "stops")
    ]
