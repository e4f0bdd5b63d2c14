from tests.support.literal import detect
from tests.support.staged import declared, episode_rows, problems, task_table

WHAT = "episode_index, variant, severity, loader_effect"
OUT_OF_ORDER = [
    {"position": 0, "task_index": 1, "text": "Open the box"},
    {"position": 1, "task_index": 0, "text": "Close the box"},
    {"position": 2, "task_index": 2, "text": "Lift the box"},
]
USES = [{"task_indexes": [0]}, {"task_indexes": [2]}, {"task_indexes": [3]}, {"task_indexes": None}]


def test_the_v3_loader_swaps_rows_that_are_out_of_order_and_stops_at_an_unknown_index():
    assert detect("task-lookup", WHAT, tasks=OUT_OF_ORDER, episode_rows=episode_rows(*USES)) == [
        (0, "swapped", "medium", "misleads"),
        (2, "unresolved", "medium", "stops"),
    ]


def test_the_v2_loader_goes_by_the_index():
    found = detect("task-lookup", WHAT, tasks=OUT_OF_ORDER, episode_rows=episode_rows(*USES, is_v3=False))
    assert found == [(2, "unresolved", "medium", "stops")]


def test_a_table_without_pandas_metadata_misleads_the_loader():
    views = {"tasks": task_table("Open the box"), "problems": problems(("task-index", "meta/tasks.parquet"))}
    assert detect("task-lookup", WHAT, **views) == [(None, "no pandas index", "medium", "misleads")]


def test_an_empty_table_is_one_finding_and_loose_videos_need_none():
    found = detect("task-lookup", WHAT, declared_datasets=declared(), episode_rows=episode_rows(*USES))
    assert found == [(None, "no tasks", "medium", "stops")]
    assert detect("task-lookup", declared_datasets=declared("videos")) == []
