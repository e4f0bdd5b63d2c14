"""--episodes, --cameras and --shard choose what to measure now, and take nothing away."""

import shutil
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import rayqc
from rayqc.pipeline.worker import Worker
from tests.support.helpers import LEFT, cli, column, measurements, rows, statuses
from tests.support.lakes import darken, small

OTHER_LEVEL = {"measure.black_level": 25}


@pytest.fixture
def audited():
    darken(root := small("robot"), LEFT, 1)
    assert statuses(rayqc.check(root)) == ["PASS", "FAIL", "PASS"]
    return root


def plain_count():
    ((count,),) = duckdb.sql("select count(*) from 'rayqc-lake/frames/*/*/*.parquet'").fetchall()
    assert count == len(pd.read_parquet("rayqc-lake/frames"))
    return count


@pytest.mark.parametrize(
    "narrowing", [{"cameras": "top"}, {"video": False}, {"episodes": "0"}, {"shard": "0/3"}], ids=str
)
def test_stored_evidence_still_counts(audited, narrowing):
    rayqc.check(audited, **narrowing)
    assert column("select status from verdicts") == ["PASS", "FAIL", "PASS"]
    assert rayqc.export("episodes").episodes == [0, 2]


def test_a_camera_that_nobody_measured_never_passes(robot, tmp_path):
    other = rayqc.check(robot, small("other").rename("renamed"), cameras="top")
    assert {status for dataset in other.datasets for status, count in dataset.statuses.items() if count} == {"UNKNOWN"}
    shutil.copy(next(robot.rglob("*.mp4")), "lone.mp4")
    assert statuses(rayqc.check("lone.mp4", robot, cameras="top")) == ["UNKNOWN"]


def test_other_settings_for_one_episode_delete_nothing(audited):
    before = measurements()
    assert rayqc.check(audited, episodes="0", settings=OTHER_LEVEL).run.frames_decoded == 60
    assert column("select status from verdicts") == ["PASS", "FAIL", "UNKNOWN"]
    assert (len(measurements()), plain_count()) == (180, 180)
    assert rayqc.check(audited, episodes="2", settings=OTHER_LEVEL).run.frames_decoded == 60
    assert column("select status from verdicts") == ["PASS", "FAIL", "PASS"]
    assert rayqc.check(audited).run.frames_decoded == 0
    assert (measurements(), plain_count()) == (before, 180)
    assert rayqc.check(audited, settings=OTHER_LEVEL).run.frames_decoded == 60


def test_measurements_go_when_their_file_changes(audited):
    rayqc.check(audited, settings=OTHER_LEVEL)
    darken(audited, LEFT, 0)
    rayqc.check(audited, episodes="2", settings=OTHER_LEVEL)
    assert rows(f"select distinct episode_index from frame_metrics where camera = '{LEFT}'") == [(2,)]
    assert not list(Path(f"rayqc-lake/frames/dataset=robot/camera={LEFT}").glob("*.shelved"))


def test_a_removal_during_a_check_leaves_no_file(robot, monkeypatch):
    run, removals = Worker.run, ["robot"]

    def removing(worker, batch):
        while removals:
            rayqc.remove(removals.pop())
        return run(worker, batch)

    monkeypatch.setattr(Worker, "run", removing)
    result = cli("check", robot, "--workers", 1)
    assert (result.code, "robot was removed from the lake during this check" in result.err) == (2, True)
    assert not list(Path("rayqc-lake").rglob("dataset=robot"))


def test_what_a_killed_run_left_after_a_removal_can_be_removed(robot):
    rayqc.check(robot)
    shutil.rmtree("rayqc-lake/catalog")
    rayqc.remove("robot")
    assert not list(Path("rayqc-lake").rglob("dataset=robot"))
