"""Datasets as converters really write them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rayqc
from rayqc.datasets import rows as row_files
from rayqc.datasets.lerobot import v2
from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.datasets.video.encoding import Encoding
from rayqc.storage.location import Location
from tests.support.editing import (
    DATA,
    edit_episodes,
    edit_info,
    edit_json,
    edit_rows,
    edit_table,
    marked,
    to_images,
    to_v2,
    v2_video,
    without,
)
from tests.support.helpers import (
    LEFT,
    METRICS,
    column,
    faults,
    footage,
    read_video,
    rows,
    statuses,
    video_of,
    write_video,
)
from tests.support.oracle import seven_metrics


@pytest.fixture(scope="module")
def valid(tmp_path_factory):
    return marked(tmp_path_factory.mktemp("valid") / "small", [10] * 5)


@pytest.fixture
def small(valid, tmp_path):
    return Path(shutil.copytree(valid, tmp_path / "small"))


def declared(root):
    return read_source("name", Location(root), LooseOptions()).dataset


@pytest.mark.parametrize("version", ["v2.0", "v2.1"])
def test_v2_is_read(small, version):
    edit_info(to_v2(small), codebase_version=version)
    audit = rayqc.check(small)
    assert (statuses(audit), audit.datasets[0].is_loadable, faults()) == (["PASS"] * 5, True, [])


@pytest.mark.parametrize(
    ("names", "read"),
    [
        ([["a", "b"]], ["a", "b"]),
        ({"motors": ["a", "b"]}, ["a", "b"]),
        ({"left": ["a"], "right": ["b"]}, ["a", "b"]),
        ({"b": 1, "a": 0}, ["a", "b"]),
        ("state", ["state"]),
        (None, None),
    ],
)
def test_every_form_of_names(small, names, read):
    edit_info(small, lambda info: info["features"]["mark"].update(names=names))
    assert next(feature.names for feature in declared(small).features if feature.key == "mark") == read


def test_files_are_found_by_number_when_the_template_is_wrong(small):
    edit_info(to_v2(small), video_path="videos/{episode_index:03d}/{video_key}/{episode_index}.mp4", data_path="{oops}")
    assert statuses(rayqc.check(small)) == ["PASS"] * 5
    assert faults("rule, variant") == [("path-template", "data"), ("path-template", "video")]


def test_missing_pointers_are_filled_in_where_one_file_can_be_meant(small):
    edit_episodes(
        small, lambda row: {key: value for key, value in row.items() if not key.startswith(("data/", "videos/"))}
    )
    audit = rayqc.check(small)
    assert (statuses(audit), audit.datasets[0].is_loadable) == (["PASS"] * 5, False)


def test_a_broken_line_costs_no_episode_its_audit(small):
    path = to_v2(small) / v2.EPISODES
    path.write_text(path.read_text().replace('"episode_index": 2,', "oops"))
    assert statuses(rayqc.check(small)) == ["PASS", "PASS", "WARN", "PASS", "PASS"]
    assert (
        "line 3"
        in column("select message from findings where episode_index is null and rule = 'metadata-unreadable'")[0]
    )
    assert column("select count(*) from frame_metrics") == [50]


def test_embedded_images_are_measured_like_video(small):
    pictures = list(read_video(video_of(small, LEFT)))
    audit = rayqc.check(to_images(small))
    assert (statuses(audit), audit.datasets[0].is_loadable) == (["PASS"] * 5, True)
    measured = rows(f"select {', '.join(METRICS)} from frame_metrics where episode_index = 3 order by frame_index")
    np.testing.assert_allclose(np.array(measured, float), list(seven_metrics(pictures[30:40])), rtol=1e-9)

    edit_rows(
        small, lambda row: row | {LEFT: {"bytes": row[LEFT]["bytes"][:60], "path": None}} if row["index"] == 14 else row
    )
    rayqc.check(small)
    assert faults("episode_index, rule, start_frame, end_frame") == [(1, "frames-missing", 4, 5)]


def test_a_depth_camera_gets_no_colour_rule(small):
    to_v2(small)
    depth = Encoding("hevc", "libx265", "gray12le", {"x265-params": "lossless=1:log-level=none"})
    for episode in range(5):
        write_video(v2_video(small, episode), [np.full((96, 128, 3), 3, np.uint8)] * (10 if episode else 8), depth)
    edit_info(small, lambda info: info["features"][LEFT].update(shape=[96, 128, 1], info={"is_depth_map": True}))
    assert statuses(rayqc.check(small, settings={"black.min_duration_s": 0})) == ["INCOMPLETE"] + ["PASS"] * 4
    assert rows("select episodes_checked, reason from coverage where rule = 'black'") == [
        (0, "not applicable to depth cameras")
    ]


def test_a_dataset_with_no_camera(small):
    edit_info(small, lambda info: info["features"].pop(LEFT))
    audit = rayqc.check(small)
    assert (statuses(audit), audit.datasets[0].is_loadable) == (["PASS"] * 5, True)
    assert rows("select episodes_skipped, reason from coverage where rule = 'blur'") == [(5, "there is no camera")]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"storage_format": "lance"}, "Lance format, which is not supported"), ({"fps": 0, "features": {}}, "has fps 0")],
)
def test_what_cannot_be_read_at_all_is_said_and_spares_the_others(small, valid, change, message):
    edit_info(small, **change)
    with pytest.raises(rayqc.RayqcError, match=message):
        rayqc.check(small)
    audit = rayqc.check(small, valid, dataset=["bad", "good"])
    assert ([dataset.dataset for dataset in audit.datasets], audit.exit_code("never")) == (["good"], 2)


def test_metadata_cannot_lead_outside_the_dataset(small, tmp_path):
    outside = video_of(small, LEFT).rename(tmp_path / "outside.mp4")
    paths = ["../outside.mp4", "videos/../../outside.mp4", str(outside), outside.as_uri()]
    for number, path in enumerate(paths):
        edit_info(shutil.copytree(small, tmp_path / f"case-{number}"), video_path=path)
    assert rayqc.check(*tmp_path.glob("case-*")).run.frames_decoded == 0
    messages = column("select message from findings where rule = 'path-template'")
    assert ["leads outside the dataset" in message for message in messages] == [True] * len(paths)


@pytest.mark.parametrize(
    "playlist",
    ["ffconcat version 1.0\nfile real.mp4\n", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{real}\n#EXT-X-ENDLIST\n"],
)
def test_a_playlist_in_a_videos_place_opens_nothing(small, playlist):
    real = video_of(small, LEFT).rename(video_of(small, LEFT).with_name("real.mp4"))
    video_of(small, LEFT).write_text(playlist.replace("{real}", str(real)))
    assert rayqc.check(small).run.frames_decoded == 0
    assert set(faults("rule")) == {("file-unreadable",)}


def test_a_picture_past_the_limit_is_refused(tmp_path):
    rayqc.check(write_video(tmp_path / "wide.mkv", [np.zeros((16, 16_400, 3), np.uint8)]))
    assert "past the limit" in column("select message from findings where rule = 'file-unreadable'")[0]


def test_bad_values_are_placed(small):
    def spoil(row):
        row["action"][3] = float("inf") if row["frame_index"] in (2, 5) else row["action"][3]
        return row

    edit_rows(small, spoil, episode=1)
    edit_rows(small, lambda row: row | {"observation.state": row["observation.state"][:13]}, episode=3)
    edit_rows(small, lambda row: row | {"frame_index": row["frame_index"] + (row["frame_index"] > 6)}, episode=4)
    assert statuses(rayqc.check(small)) == ["PASS", "FAIL", "PASS", "FAIL", "WARN"]
    assert faults("episode_index, rule, dimension, start_frame, end_frame", "episode_index is not null") == [
        (1, "non-finite", "action[left_joint_3.pos]", 2, 6),
        (3, "schema-mismatch", "observation.state", None, None),
        (4, "row-order", None, 7, 8),
    ]


def test_masks_annotations_and_outlying_statistics(small):
    edit_rows(small, lambda row: row | {"action_mask": [True] * 13})
    edit_info(small, lambda info: info["features"].update(action_mask={"dtype": "bool", "shape": [13]}))
    pq.write_table(pa.table({"episode_index": [0, 1, 1, 3, 4]}), small / "meta/tasks_annotated.parquet")
    edit_episodes(small, lambda row: row | {"stats/action/max": [5000.0] * 14}, episode=4)
    rayqc.check(small)
    assert faults() == [
        (1, "task-annotations"),
        (2, "task-annotations"),
        (4, "statistics-outlier"),
        (None, "schema-mismatch"),
    ]


def test_task_texts(small):
    cases = {
        "reordered": (["Clothes Folding", "Folding CLothes"], ["near-duplicate"]),
        "respelt": (["Pick up the cube.", "pick up  cube"], ["near-duplicate"]),
        "opposite": (["Put red on blue", "Put blue on red"], []),
        "wordless": ([" |  | ", "把杯子放好"], ["empty"]),
        "numbered": (["task_0", "Test the light switch"], ["placeholder"]),
    }
    tasks = pq.read_table(small / "meta/tasks.parquet")
    for name, (texts, _) in cases.items():
        pq.write_table(tasks.set_column(1, "task", [texts]), shutil.copytree(small, Path(name)) / "meta/tasks.parquet")
    rayqc.check(*cases, video=False)
    for name, (_, variants) in cases.items():
        assert column("select distinct variant from findings where rule = 'task-text'", dataset=name) == variants


def test_stale_moments_are_held_against_the_rows(small):
    edit_json(small / "meta/stats.json", lambda stats: stats["action"]["mean"].__setitem__(2, 9.0))
    assert statuses(rayqc.check(small)) == ["PASS"] * 5
    assert "stores mean 9 for action[2]" in faults("message")[0][0]


def test_a_video_of_another_size_is_excluded(small):
    write_video(v2_video(to_v2(small), 2), footage(10), "av1")
    assert statuses(rayqc.check(small)) == ["PASS", "PASS", "FAIL", "PASS", "PASS"]
    assert faults("rule, variant") == [("video-format", "odd size")]


def test_row_summaries_match_numpy_however_the_file_is_chunked(small, monkeypatch):
    monkeypatch.setattr(row_files, "_VALUES_PER_CHUNK", 1)
    edit_table(small / DATA, lambda table: pa.concat_tables([table.slice(10 * (n // 4), 10) for n in range(20)]))
    rayqc.check(small, video=False)
    values = np.array(pq.read_table(small / DATA)["action"].to_pylist())[80:120]
    stored = rows(
        "select min, q01, q10, q50, q90, q99, max, mean, std "
        "from feature_summaries where episode_index = 2 and name = 'action'"
    )
    expected = [*np.quantile(values, [0, 0.01, 0.1, 0.5, 0.9, 0.99, 1], axis=0), values.mean(0), values.std(0)]
    np.testing.assert_allclose(stored[0], expected, atol=1e-6)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(1, 150)), min_size=1, max_size=8))
def test_chunks_hold_whole_episodes_and_every_row_once(tmp_path_factory, runs):
    path = tmp_path_factory.mktemp("rows") / "rows.parquet"
    episodes = np.repeat(*zip(*runs, strict=True))
    pq.write_table(pa.table({"episode_index": episodes}), path, row_group_size=100)
    with pytest.MonkeyPatch.context() as patch, Location(path.parent).open(path.name, path.stat().st_size) as file:
        patch.setattr(row_files, "_VALUES_PER_CHUNK", 64)
        chunks = list(row_files.RowFile(file, None).chunks([]))
    found = [
        (episode, length) for chunk in chunks for episode, length in zip(chunk.episodes, chunk.lengths, strict=True)
    ]
    assert sorted(found) == list(zip(*np.unique(episodes, return_counts=True), strict=True))
    assert sorted(np.concatenate([chunk.file_rows for chunk in chunks])) == list(range(len(episodes)))


def test_metadata_saved_on_windows_gives_the_same_verdicts(small):
    for path in to_v2(small).glob("meta/*"):
        text = json.dumps(json.loads(path.read_text()), indent=2) if path.suffix == ".json" else path.read_text() + "\n"
        path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert statuses(rayqc.check(small)) == ["PASS"] * 5


def test_missing_standard_columns_are_reported_once(small):
    edit_rows(to_v2(small), lambda row: without(without(without(row, "episode_index"), "timestamp"), "index"))
    assert statuses(rayqc.check(small)) == ["PASS"] * 5
    assert faults("episode_index, dimension") == [(None, "episode_index"), (None, "timestamp")]
