"""Runs that are stopped, starved, shared or poisoned."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.storage import location
from tests.support.chaos import assert_same, contents
from tests.support.helpers import LEFT, RIGHT, SMALL, TOP, cli, column, command, faults, footage, rows, run, write_video
from tests.support.sandbox import wait_until
from tests.support.services import HEAD, services

ROOT = Path(__file__).parents[2]
LAKE = Path("rayqc-lake")


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """A second or two of decoding, in many files."""
    folder = tmp_path_factory.mktemp("many") / "takes"
    first = write_video(folder / "take-0.mp4", footage(150, (640, 480)), "av1")
    for number in range(1, 30):
        shutil.copy(first, folder / f"take-{number}.mp4")
    rayqc.check(folder, lake=folder.parent / "calm")
    return folder, contents(folder.parent / "calm")


def test_ctrl_c_keeps_what_was_measured(many):
    source, expected = many
    with subprocess.Popen(command("check", source, "--workers", 1), stderr=subprocess.PIPE, text=True) as audit:
        wait_until(lambda: any(LAKE.glob("frames/*/*/*.parquet")))
        audit.send_signal(signal.SIGINT)
        assert audit.wait(20) == 130
        assert "Traceback" not in audit.stderr.read()
    assert json.loads(next((LAKE / "runs").iterdir()).read_text())["state"] == "stopped"
    assert 0 < rayqc.check(source).run.frames_decoded < len(expected[0])
    assert_same(LAKE, expected)


def test_a_full_disk_leaves_a_lake_that_resumes(many, monkeypatch):
    source, expected = many
    fsync = os.fsync

    def filling(descriptor):
        if len(list(LAKE.glob("frames/*/*/*.parquet"))) >= 2:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(location.os, "fsync", filling)
        result = cli("check", source)
    assert result.code == 2
    assert "No space left on device" in result.err
    assert list(LAKE.rglob("*.tmp")) == []
    assert 0 < rayqc.check(source).run.frames_decoded < len(expected[0])
    assert_same(LAKE, expected)


def test_two_runs_and_a_reader_share_a_lake(many):
    source, expected = many
    runs = [
        subprocess.Popen(
            command("check", source, "--workers", workers, "--fail-on", "never"), stdout=subprocess.DEVNULL
        )
        for workers in (1, 3)
    ]
    wait_until((LAKE / "lake.json").exists)
    seen = 0
    while any(audit.poll() is None for audit in runs):
        ((count, distinct),) = rows("select count(*), count(distinct (episode_index, frame_index)) from frame_metrics")
        assert seen <= count == distinct
        seen = count
    assert [audit.returncode for audit in runs] == [0, 0]
    assert contents(LAKE) == expected


def test_shards_add_up_and_judge_names_what_is_missing(tmp_path):
    source = generate(tmp_path / "robot", [20] * 7, cameras=["left"], size=SMALL)
    assert [cli("check", source, "--shard", f"{shard}/3").code for shard in (0, 2)] == [0, 0]
    assert not (LAKE / "judgements").exists()
    judged = cli("judge")
    assert "not-measured" in judged.out
    assert column("select episode_index from verdicts where status = 'UNKNOWN'") == [2, 3]
    assert rayqc.check(source, shard="1/3").run.frames_decoded == 40
    rayqc.judge()
    rayqc.check(source, lake="whole")
    assert_same(LAKE, contents("whole"))


def test_a_file_that_kills_or_hangs_its_worker_is_set_aside_on_a_node_that_joins_late(tmp_path):
    source = generate(tmp_path / "robot", [20, 20], size=SMALL)
    # The kernels must be compiled by then: that takes longer than this test lets a worker be silent.
    rayqc.check(source, lake="warm")
    faulty = {"PYTHONPATH": str(ROOT / "tests/support/faulty_site"), "DIES_ON": LEFT, "HANGS_ON": RIGHT}
    # A new worker takes 4 s to load the kernels beside other tests, and must not be taken for hung.
    patience = "run.stall_timeout_s=15"
    with services() as cluster:
        cluster.start_head()
        audit = cluster.spawn(command("check", source, "--address", HEAD, "--set", patience))
        wait_until((LAKE / "runs").exists)
        cluster.start_node(**faulty)
        cluster.start_node(**faulty)
        assert audit.wait(900) == 2
        assert "its worker died or hung on every try" in audit.log.read_text()
    assert rows("select distinct status, recommendation from verdicts") == [("UNKNOWN", "review")]
    assert set(faults("camera, rule, variant")) == {(LEFT, "not-measured", "failed"), (RIGHT, "not-measured", "failed")}
    assert rows("select camera, count(*) from frame_metrics group by all") == [(TOP, 40)]
    assert rayqc.check(source).run.frames_decoded == 80
    assert faults() == []
    assert not list(LAKE.glob("failures/*/*.parquet"))


def test_the_launcher_file_passes_rays_schema():
    from ray.autoscaler._private.util import prepare_config, validate_config

    config = yaml.safe_load((ROOT / "cluster.yaml").read_text())
    validate_config(prepare_config(config))
    assert config["auth_mode"] == "token"
    assert len({node["node_config"]["ImageId"] for node in config["available_node_types"].values()}) == 1
    assert "--dashboard-host=127.0.0.1" in config["head_start_ray_commands"][-1]


def test_the_slurm_script_measures_every_shard_and_judges(pristine, tmp_path):
    """With an `sbatch` that runs each task at once."""
    sbatch = tmp_path / "bin" / "sbatch"
    sbatch.parent.mkdir()
    sbatch.write_text(f"""#!{sys.executable}
import os, subprocess, sys
last = int(sys.argv[sys.argv.index("--array") + 1].split("-")[1]) if "--array" in sys.argv else 0
for task in range(last + 1):
    environment = os.environ | {{"SLURM_ARRAY_TASK_ID": str(task), "SLURM_CPUS_PER_TASK": "1"}}
    subprocess.run(sys.argv[-1], shell=True, check=True, env=environment, stdout=sys.stderr)
print("7;cluster")
""")
    sbatch.chmod(0o755)
    path = os.pathsep.join([str(sbatch.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    assert run([ROOT / "jobs/slurm.sh", pristine, "my lake", "2"], env=os.environ | {"PATH": path}).code == 0
    assert column("select status from verdicts", lake="my lake") == ["PASS"] * 3
