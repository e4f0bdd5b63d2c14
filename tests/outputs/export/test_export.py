import csv
import json
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from tests.support.breakages import BREAKAGES
from tests.support.editing import DATA, EPISODES, edit_episodes, edit_table, marked, refilm, to_images, to_v2
from tests.support.exports import assert_rows_keep_their_frames, pictures
from tests.support.helpers import (
    LEFT,
    METRICS,
    SMALL,
    TOP,
    cli,
    column,
    command,
    read_video,
    rows,
    video_of,
    write_video,
)
from tests.support.mutations import LENGTHS, mutate
from tests.support.sandbox import wait_until


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """PASS, FAIL, WARN, PASS."""
    planted = [Fault("black", 1, TOP, 20, 50), Fault("underexposure", 2, TOP, 10, 40)]
    root = generate(tmp_path_factory.mktemp("audited") / "robot", [60] * 4, planted, cameras=["top"], size=SMALL)
    rayqc.check(root, lake=root.with_name("lake"))
    return root


@pytest.fixture
def source(audited):
    shutil.copytree(audited.with_name("lake"), "rayqc-lake")
    return audited


def test_the_episode_list_follows_statuses_and_decisions(source):
    assert (cli("export", "episodes").out, cli("export", "episodes", "--strict").out) == ("[0,2,3]\n", "[0,3]\n")
    Path("mine.csv").write_text("My review\n\nEpisode;Decision;Note\n1; Keep ;fine\n3;EXCLUDE;\n0;;\n;;\n")
    assert rayqc.export("episodes", decisions="mine.csv").episodes == [0, 1, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("episode_index,decision\n1,maybe", "line 2 has 'maybe'"),
        ("episode_index,decision\n9,keep", "has no episode 9"),
        ("episode_index,decision\n1,keep\n1,exclude", "both kept and excluded"),
        ("dataset,episode_index,decision\nrobott,1,keep", "Did you mean 'robot'"),
        ("1,keep", "no header row"),
    ],
)
def test_a_bad_decision_names_its_line(source, text, message):
    Path("mine.csv").write_text(text)
    result = cli("export", "episodes", "--decisions", "mine.csv")
    assert (result.code, result.out, message in result.err) == (2, "", True)


def test_a_list_that_cannot_make_the_dataset_load_says_so(tmp_path):
    BREAKAGES["slow_timestamps"](root := marked(tmp_path / "slow"))
    rayqc.check(root)
    assert "No list of episodes makes this dataset load" in cli("export", "episodes").err


def test_metrics_and_summary_keep_their_contract(source):
    table = pq.read_table(rayqc.export("metrics").output)
    assert [(field.name, str(field.type)) for field in table.schema] == [
        ("episode_index", "int64"), ("camera", "string"), ("video_path", "string"), ("frame_index", "int64"),
        ("timestamp_ns", "int64"), ("timestamp_s", "double"), *((name, "double") for name in METRICS),
        ("schema_version", "string"),
    ]  # fmt: skip
    assert (len(table), table["mad"].null_count) == (240, 4)
    episode = json.loads(Path(rayqc.export("summary").output).read_text())[1]
    black = episode["cameras"][TOP]["detectors"]["black"]
    assert (episode["schema_version"], episode["status"], black["bad_frames"]) == ("1.1", "FAIL", 30)
    assert black["intervals"] == [{"start_ns": 666666667, "end_ns": 1666666667, "duration_ns": 1000000000}]


def test_the_mask_marks_bad_frames_and_spares_key_frames(source):
    rayqc.export("mask", settings={"idle.max_speed_share": 1})
    mask = "from 'frame_mask.parquet'"
    assert rows(f"select min(frame_index), max(frame_index) {mask} where is_bad and episode_index = 2") == [(10, 39)]
    assert column(f"select bool_or(is_usable) {mask} where episode_index = 1") == [False]
    assert rows(f"select bool_or(is_key_frame), bool_or(is_key_frame and is_idle) {mask}") == [(True, False)]


def test_a_cleaned_dataset_is_the_kept_episodes_exactly(source):
    assert rayqc.export("dataset", "clean", whole=True).clips_encoded_again == 0
    before, after = (pq.read_table(Path(root) / DATA).to_pydict() for root in (source, "clean"))
    for key in ("observation.state", "action", "task_index", "timestamp", "frame_index"):
        assert after[key] == before[key][:60] + before[key][120:]
    assert (after["index"], after["episode_index"]) == (list(range(180)), [0] * 60 + [1] * 60 + [2] * 60)
    assert all(np.array_equal(pictures("clean", new), pictures(source, old)) for new, old in enumerate((0, 2, 3)))
    with Path("clean/meta/source_episodes.csv").open() as file:
        assert [row["source_episode_index"] for row in csv.DictReader(file)] == ["0", "2", "3"]
    (summary,) = rayqc.check("clean", lake="again").datasets
    assert (summary.is_loadable, [verdict.reasons for verdict in summary.verdicts]) == (True, [[], ["exposure"], []])
    assert "never overwritten" in cli("export", "dataset", "--output", "clean").err


@pytest.mark.parametrize("form", ["one take", "b-frames", "v2.1", "images"])
def test_every_form_of_source_keeps_frames_with_their_rows(tmp_path, form):
    root = marked(tmp_path / "source", (11, 11, 11))
    if form == "one take":
        refilm(root, [range(11)] * 3, as_one_take=True)
    elif form == "b-frames":
        write_video(video_of(root, LEFT), list(read_video(video_of(root, LEFT))), "h264-long")
    else:
        (to_v2 if form == "v2.1" else to_images)(root)
    rayqc.check(root)
    Path("mine.csv").write_text("episode_index,decision\n0,exclude")
    exported = rayqc.export("dataset", "clean", decisions="mine.csv")
    assert (exported.episodes, exported.clips_encoded_again > 0) == ([1, 2], form in ("one take", "b-frames"))
    assert_rows_keep_their_frames(Path("clean"))
    assert rayqc.check("clean").datasets[0].is_loadable


def test_whatever_is_broken_an_export_loads_or_is_refused(tmp_path):
    small, valid = marked(tmp_path / "small"), marked(tmp_path / "valid", LENGTHS)
    for name in BREAKAGES.keys() - {"long_file"}:
        BREAKAGES[name](shutil.copytree(small, tmp_path / "cases" / name))
    for seed in range(20):
        mutate(shutil.copytree(valid, tmp_path / "cases" / f"seed-{seed}"), random.Random(seed))
    cases = [case for case in Path("cases").iterdir() if (case / "meta/info.json").exists()]
    refusals = []
    for summary in rayqc.check(*cases).datasets:
        try:
            rayqc.export("dataset", f"clean/{summary.dataset}", dataset=summary.dataset)
        except rayqc.RayqcError as error:
            refusals.append(str(error))
    assert all("nothing to export" in refusal for refusal in refusals), refusals
    exports = list(Path("clean").iterdir())
    assert len(exports) > 35
    for root in exports:
        assert_rows_keep_their_frames(root)
    assert [s.loader_note for s in rayqc.check(*exports, lake="again").datasets if not s.is_loadable] == []


def test_a_changed_source_is_refused_and_never_written_to(robot):
    rayqc.check(robot)
    assert "never writes to" in cli("export", "dataset", "--output", robot / "clean").err
    video_of(robot).write_bytes(video_of(robot).read_bytes() + b"more")
    assert "has changed since the audit" in cli("export", "dataset", "--output", "clean").err
    assert not list(Path().glob("*clean*"))


@pytest.mark.parametrize("stop", [subprocess.Popen.kill, subprocess.Popen.terminate])
def test_a_killed_export_leaves_no_dataset(source, stop):
    process = subprocess.Popen(command("export", "dataset", "--output", "clean", "--workers", 1))
    wait_until(lambda: list(Path().glob(".clean.*/clean/meta")) or process.poll() is not None)
    stop(process)
    process.wait(60)
    assert not Path("clean").exists() or rayqc.check("clean").datasets[0].is_loadable


def test_users_text_stays_text_in_tables(robot):
    name = "=HYPERLINK(\"x\") 'a'; --"
    edit_episodes(robot, lambda row: row | {"tasks": ["=1+1"]})
    rayqc.check(robot, dataset=name)
    with Path(rayqc.export("verdicts", dataset=name).output).open() as file:
        assert {row["dataset"] for row in csv.DictReader(file)} == {f"'{name}"}
    lines = Path(rayqc.export("findings", "findings.jsonl").output).read_text().splitlines()
    assert {json.loads(line)["dataset"] for line in lines} == {name}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("dataset --output clean --whole --salvage", "--whole cuts nothing"),
        ("dataset --output clean --validation 10", "a share between 0 and 1"),
        ("dataset --output clean --repair black", "Unknown rule with a repair 'black'"),
        ("episodes --salvage", "only apply to `export dataset`"),
    ],
)
def test_options_that_make_no_sense_are_refused(source, arguments, message):
    result = cli("export", *arguments.split())
    assert (result.code, message in result.err, Path("clean").exists()) == (2, True, False)


def test_the_list_leaves_out_what_the_loader_would_misread(tmp_path):
    root = marked(tmp_path / "source", (10, 10, 10, 10))
    edit_episodes(root, lambda row: row | {"dataset_from_index": 11, "dataset_to_index": 21}, episode=1)
    rayqc.check(root)
    result = cli("export", "episodes")
    assert (result.out, "would misread" in result.err) == ("[0,2,3]\n", True)
    assert rayqc.export("dataset", "clean", strict=True).episodes == [0, 1, 2, 3]

    edit_episodes(root, lambda row: row | {"dataset_from_index": 10, "dataset_to_index": 20}, episode=1)
    edit_table(root / EPISODES, lambda table: table.take([0, 2, 1, 3]))
    rayqc.check(root)
    assert rayqc.export("episodes").episodes == [0, 3]


def test_a_mask_is_read_only_for_its_dataset_or_an_export_of_it(source, robot):
    mask = rayqc.export("mask").output
    rayqc.export("dataset", "clean", whole=True)

    def bad_rows(dataset):
        return [
            (r["episode_index"], r["frame_index"]) for r in rayqc.read_mask(mask, dataset).to_pylist() if r["is_bad"]
        ]

    assert bad_rows(shutil.copytree(source, "renamed"))[-30:] == [(2, row) for row in range(10, 40)]
    assert bad_rows("clean") == [(1, row) for row in range(10, 40)]
    with pytest.raises(rayqc.RayqcError, match="mask of another dataset"):
        rayqc.read_mask(mask, robot)
    with pytest.raises(rayqc.RayqcError, match="cannot be read as a mask"):
        rayqc.read_mask(source / DATA, source)
