"""Each known way in which datasets break, with its right answer."""

import shutil

import pytest

import rayqc
from tests.support.breakages import BREAKAGES
from tests.support.editing import marked
from tests.support.helpers import rows

P, W, U, I = "PASS", "WARN", "UNKNOWN", "INCOMPLETE"  # noqa: E741


def each(rule):
    return [(episode, rule) for episode in range(3)]


# Name: whether it loads, the statuses, the findings above info, and something that one of them says.
ANSWERS = {
    "never_finalised": (
        False,
        [P, P, U],
        [(2, "file-unreadable"), (2, "metadata-unreadable"), (None, "metadata-unreadable")],
        "data/chunk-000/file-001.parquet cannot be read: it has no Parquet footer",
    ),
    "gap_in_episode_numbers": (
        False,
        [P] * 5,
        [(None, "episode-order"), (None, "stale-totals")],
        "Row 2 of the episode table holds episode 4",
    ),
    "rows_in_another_file": (
        True,
        [P, P, W],
        [(2, "stale-pointer")],
        "The rows are in data/chunk-000/file-001.parquet",
    ),
    "pointer_to_no_file": (True, [P, P, W], [(2, "stale-pointer")], "points to data/chunk-000/file-007.parquet"),
    "data_file_absent": (False, [P, P, U], [(2, "file-absent")], "absent from this copy"),
    "last_data_file_absent_and_pointers_stale": (
        False,
        [P, W, U],
        [(1, "stale-pointer"), (2, "file-absent")],
        "The data file is absent",
    ),
    "videos_in_another_folder": (False, [P] * 3, [(None, "path-template")], "but the file is video/"),
    "stray_second_episode_table": (True, [P] * 3, [], None),
    "video_is_an_lfs_pointer": (False, [U] * 3, each("file-absent"), "absent from this copy"),
    "one_row_too_many": (False, [W, P, P], [(0, "row-count")], "has 11 rows of this episode; length is 10"),
    "stray_file_sorts_first": (False, [P] * 3, [(None, "stray-rows")], "a_stray.parquet holds 10 rows"),
    "task_not_in_table": (True, [P, W, P], [(1, "task-mismatch")], 'training receives "Hand the cup'),
    "tasks_in_unnamed_index": (True, [P] * 3, [], None),
    "tasks_without_pandas_metadata": (False, [P] * 3, [(None, "task-lookup")], "row numbers as prompts"),
    "tasks_out_of_order": (False, [W] * 3, each("task-lookup"), 'but training receives "Hand the cup'),
    "too_few_names": (True, [P] * 3, [(None, "feature-names")], "action has shape [14] and 12 names"),
    "two_frames_short": (False, [P, I, P], [(1, "frames-missing")], "frames for 8 of 10 rows"),
    "discarded_take_follows": (True, [P, W, P], [(1, "surplus-frames")], "16 frames for 10 rows"),
    "frame_lost_inside_file": (
        False,
        [P, I, I],
        [(1, "video-shifted"), (2, "video-shifted")],
        "from 0.667 s on is shifted",
    ),
    "frame_lost_inside_reencoded_file": (
        False,
        [P, I, I],
        [(1, "video-shifted"), (2, "video-shifted")],
        "from 0.667 s on",
    ),
    "counted_gap": (False, [P, P, W], [(2, "frame-lookup")], "with the torchcodec backend, fails from row 9"),
    "uncounted_gap": (
        False,
        [P, I, I],
        [(1, "frames-missing"), (2, "video-shifted")],
        "with either backend, fails from row 0",
    ),
    "long_file": (True, [P] * 3, [], "LeRobot up to 0.6.1"),
    "slow_timestamps": (False, [W] * 3, each("timestamps"), "28.57 Hz"),
    "consistent_ntsc_rate": (True, [P] * 3, [], None),
    "truncated_fps": (True, [W] * 3, each("rate-mismatch"), "29.97 frames/s, and fps is 29"),
    "unequal_lengths": (True, [P] * 2, [], None),
    "cut_at_a_packet": (False, [P, I, I], [(1, "frames-missing"), (2, "frames-missing")], "the file ends early"),
    "damaged_inside": (False, [P, I, P], [(1, "frames-missing")], "do not decode"),
    "one_wrong_row_range": (
        False,
        [P, W, P],
        [(1, "row-order")],
        "starts at row 10 of the dataset; its metadata says 13",
    ),
    "one_null_row_range": (False, [P, W, P], [(1, "row-count")], "for this episode"),
    "every_row_range_starts_at_zero": (False, [P] * 3, [(None, "row-order")], "its metadata says 0"),
    "one_null_video_pointer": (False, [P, W, P], [(1, "metadata-invalid")], "file_index is missing or empty for this"),
    "picture_size_changes": (False, [P, "FAIL", P], [(1, "picture-size")], "10 frames of videos/"),
    "stale_quantile": (True, [P] * 3, [(None, "stale-statistics")], "q99 14 for reward[0]"),
    "zero_image_std": (True, [P] * 3, [(None, "stale-statistics")], "stored std of 0"),
}


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("broken")
    valid = marked(folder / "valid")
    for name, apply in BREAKAGES.items():
        apply(shutil.copytree(valid, folder / name))
    return folder


@pytest.fixture(scope="module")
def audited(broken):
    audit = rayqc.check(*(broken / name for name in BREAKAGES), lake=broken / "lake")
    findings = rows(
        "select dataset, episode_index, rule, severity, message from findings order by all", lake=broken / "lake"
    )
    return {dataset.dataset: dataset for dataset in audit.datasets}, findings


@pytest.mark.parametrize("name", BREAKAGES)
def test_right_answer(audited, name):
    summaries, findings = audited
    own = [finding[1:] for finding in findings if finding[0] == name]
    is_loadable, statuses, expected, phrase = ANSWERS[name]
    assert [(episode, rule) for episode, rule, severity, _ in own if severity != "info"] == expected
    assert [verdict.status for verdict in summaries[name].verdicts] == statuses
    assert summaries[name].is_loadable == is_loadable
    assert phrase is None or any(phrase in message for *_, message in own)


def test_the_first_failing_row_and_the_tolerance_are_given(broken, audited):
    query = "select first_failing_episode, first_failing_row, tolerance_s from datasets"
    assert rows(query, lake=broken / "lake", dataset="slow_timestamps") == [(0, 1, 0.016)]
    assert rows(query, lake=broken / "lake", dataset="counted_gap") == [(2, 29, None)]
    relaxed = {"frame-lookup.tolerance_s": 0.016}
    assert rows(
        "select is_loadable from datasets", lake=broken / "lake", dataset="slow_timestamps", settings=relaxed
    ) == [(True,)]


def test_unreadable_is_excluded_and_absent_is_not(audited):
    assert audited[0]["never_finalised"].verdicts[2].recommendation == "exclude"
    assert audited[0]["data_file_absent"].verdicts[2].recommendation == "review"


def test_no_video_sees_all_that_needs_no_decoding(broken, audited):
    names = [name for name in BREAKAGES if name not in ("damaged_inside", "picture_size_changes")]
    audit = rayqc.check(*(broken / name for name in names), video=False)
    assert audit.run.frames_decoded == 0
    for dataset in audit.datasets:
        assert dataset.is_loadable == ANSWERS[dataset.dataset][0]
        assert "PASS" not in {verdict.status for verdict in dataset.verdicts}
    assert rows("select episode_index, status from verdicts where dataset = 'cut_at_a_packet'") == [
        (0, U),
        (1, I),
        (2, I),
    ]
