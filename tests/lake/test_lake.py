import json
import shutil
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest

import rayqc
from rayqc.lake import tidy
from tests.support.helpers import LEFT, METRICS, TOP, column, measurements, rows, statuses, video_of

LAKE = Path("rayqc-lake")


def plain_count():
    return duckdb.sql("select count(*) from 'rayqc-lake/frames/*/*/*.parquet'").fetchall()[0][0]


def test_plain_duckdb_and_pandas_read_the_lake(robot):
    rayqc.check(robot)
    frames = pd.read_parquet(LAKE / "frames")
    assert len(frames) == plain_count() == 288
    assert set(frames["camera"]) == {TOP, LEFT}
    assert set(METRICS) < set(frames.columns)
    assert duckdb.sql("select distinct status from 'rayqc-lake/judgements/*/verdicts.parquet'").fetchall() == [
        ("PASS",)
    ]


def test_a_run_leaves_a_manifest(robot):
    rayqc.check(robot, episodes="0-1", settings=["blur.max_lap_var=1"])
    manifest = json.loads(next((LAKE / "runs").iterdir()).read_text())
    assert manifest["sources"] == {"robot": str(robot)}
    assert (manifest["episodes"], manifest["state"], manifest["frames_decoded"]) == ("0-1", "complete", 192)
    assert manifest["settings"]["overrides"] == {"blur": {"max_lap_var": 1}}
    assert manifest["rayqc_version"] == rayqc.__version__
    assert manifest["started_at"] < manifest["finished_at"]


def test_judging_again_needs_no_video(robot):
    rayqc.check(robot)
    shutil.rmtree(robot)
    strict = {"blur.max_lap_var": 100_000}
    assert len(rayqc.judge(settings=strict, dry_run=True).changes) == 3
    assert column("select distinct status from verdicts") == ["PASS"]
    assert column("select distinct status from verdicts", settings=strict) == ["WARN"]
    assert [(change.before, change.after) for change in rayqc.judge(settings=strict).changes] == [("PASS", "WARN")] * 3
    assert column("select distinct status from verdicts") == ["WARN"]


def test_a_rerun_decodes_only_what_changed(robot):
    assert rayqc.check(robot, workers=1).run.frames_decoded == 288
    assert rayqc.check(robot, workers=2).run.frames_decoded == 0
    shutil.copy(video_of(robot, LEFT), video_of(robot, TOP))
    assert rayqc.check(robot).run.frames_decoded == 144
    assert column("select count(distinct (episode_index, frame_index, lap_var)) from frame_metrics") == [144]
    assert plain_count() == 288


def test_a_deleted_file_leaves_the_views_and_costs_nothing_if_it_returns(robot, tmp_path):
    rayqc.check(robot)
    video_of(robot).rename(tmp_path / "away.mp4")
    assert statuses(rayqc.check(robot)) == ["UNKNOWN"] * 3
    assert column("select distinct camera from frame_metrics") == [LEFT]
    (tmp_path / "away.mp4").rename(video_of(robot))
    audit = rayqc.check(robot)
    assert (statuses(audit), audit.run.frames_decoded) == (["PASS"] * 3, 0)


def test_work_done_twice_never_doubles_a_row(robot, tmp_path):
    rayqc.check(robot, lake="other", episodes=[1])
    rayqc.check(robot)
    expected = measurements()
    shutil.copytree(tmp_path / "other" / "frames", LAKE / "frames", dirs_exist_ok=True)
    assert plain_count() > 288
    assert measurements() == expected
    rayqc.check(robot)
    assert (measurements(), plain_count()) == (expected, 288)


def test_small_parts_are_merged(robot, monkeypatch):
    monkeypatch.setattr(tidy, "_MERGE_FROM_PARTS", 2)
    rayqc.check(robot, cameras="top")
    assert statuses(rayqc.check(robot)) == ["PASS"] * 3
    assert len(list((LAKE / "containers").rglob("*.parquet"))) == 1


def test_a_damaged_part_is_measured_again(robot):
    rayqc.check(robot)
    expected = measurements()
    next((LAKE / "frames").rglob("*.parquet")).write_bytes(b"PAR1")
    assert "UNKNOWN" in statuses(rayqc.judge())
    assert statuses(rayqc.check(robot)) == ["PASS"] * 3
    assert (measurements(), plain_count()) == (expected, 288)


def test_a_column_that_an_older_lake_lacks_reads_as_null(robot):
    rayqc.check(robot)
    for path in (LAKE / "frames").rglob("*.parquet"):
        pq.write_table(pq.ParquetFile(path).read().drop_columns(["gray_step"]), path)
    assert rows("select count(*), count(gray_step) from frame_metrics") == [(288, 0)]
    assert statuses(rayqc.judge(settings={"blur.max_gap_s": 0.1})) == ["PASS"] * 3


def test_a_stale_judgement_says_so(robot, caplog):
    rayqc.check(robot, episodes=[0])
    rows("from verdicts")
    assert not caplog.text
    rayqc.check(robot, shard="1/2")
    rows("from verdicts")
    assert "stale" in caplog.text


def test_selected_episodes_add_up_over_runs(robot):
    first = rayqc.check(robot, episodes="0")
    assert (statuses(first), first.datasets[0].unselected_episodes, first.exit_code("review")) == (["PASS"], 2, 0)
    assert column("select status from verdicts") == ["PASS", "UNKNOWN", "UNKNOWN"]
    rayqc.check(robot, episodes="1-2")
    assert column("select status from verdicts") == ["PASS"] * 3


def test_a_camera_that_the_configuration_ignores_changes_no_status_and_is_not_exported(robot):
    video_of(robot).unlink()
    Path("rayqc.toml").write_text("[cameras.top]\nignored = true")
    assert statuses(rayqc.check(robot)) == ["PASS"] * 3
    rayqc.export("dataset", "clean")
    assert [folder.name for folder in Path("clean/videos").iterdir()] == [LEFT]
    assert TOP not in Path("clean/meta/info.json").read_text()


def test_datasets_share_a_lake_until_one_is_removed(robot, tmp_path):
    rayqc.check(robot, shutil.copytree(robot, tmp_path / "second"))
    assert rows("select dataset, episodes from datasets") == [("robot", 3), ("second", 3)]
    assert column("select distinct dataset from frame_metrics", dataset="second") == ["second"]
    rayqc.remove("robot")
    assert column("select distinct dataset from verdicts") == ["second"]
    assert plain_count() == 288
    assert video_of(robot).exists()


def test_two_sources_with_one_name_are_refused(robot, pristine):
    with pytest.raises(rayqc.RayqcError, match=r"\[datasets\."):
        rayqc.check(robot, pristine)
    rayqc.check(robot)
    with pytest.raises(rayqc.RayqcError, match="both named 'robot'"):
        rayqc.check(pristine)
    assert rayqc.check(pristine, dataset="pristine").datasets[0].dataset == "pristine"


def test_a_moved_source_keeps_its_results(robot, tmp_path):
    rayqc.check(robot)
    (tmp_path / "disk").mkdir()
    assert rayqc.check(robot.rename(tmp_path / "disk" / "robot")).run.frames_decoded == 0


def test_odd_names_stay_text(robot, tmp_path):
    lake, names = tmp_path / "x=1 [a]'s" / "lake", ["it's a/b=c [1]*", "2024-01-01", "007", "../up", "日本%20"]
    rayqc.check(*(shutil.copytree(robot, f"copy-{n}") for n in range(len(names))), lake=lake, dataset=names)
    query = "select distinct dataset from frame_metrics join verdicts using (dataset)"
    assert [column(query, lake=lake, dataset=name) for name in names] == [[name] for name in names]


def test_nothing_is_written_where_it_does_not_belong(robot, tmp_path):
    before = sorted(robot.rglob("*"))
    with pytest.raises(rayqc.RayqcError, match="never writes"):
        rayqc.check(robot, lake=robot / "lake")
    rayqc.check(robot)
    with pytest.raises(rayqc.RayqcError, match="never writes"):
        rayqc.open_lake().write("from verdicts", robot / "meta" / "info.json")
    assert sorted(robot.rglob("*")) == before
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.txt").touch()
    with pytest.raises(rayqc.RayqcError, match="is not a lake"):
        rayqc.check(robot, lake="notes")


def test_a_newer_format_is_refused(robot):
    rayqc.check(robot)
    (LAKE / "lake.json").write_text('{"format_version": 99}')
    with pytest.raises(rayqc.RayqcError, match="Upgrade rayqc"):
        rayqc.judge()
