"""A head and two worker nodes, each its own `ray start`, with an S3 server beside them."""

import json
import random
import shlex
import sys
from pathlib import Path

import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from tests.conftest import REAL_DATA
from tests.support.chaos import VICTIMS, assert_same, audit_with_a_kill, contents
from tests.support.sandbox import wait_until
from tests.support.services import HEAD, SECRET_KEY, services

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    if (REAL_DATA / "g1-v30").is_dir():
        return REAL_DATA / "g1-v30"
    return generate(tmp_path_factory.mktemp("source") / "robot", [300] * 6, cameras=["left"], size=(640, 480))


@pytest.fixture(scope="module")
def calm_lake(source, tmp_path_factory):
    lake = tmp_path_factory.mktemp("calm") / "lake"
    rayqc.check(source, lake=lake, engine="local")
    return lake


@pytest.fixture(scope="module")
def cluster(source):
    with services() as started:
        started.start_head(takes_jobs=True)
        started.start_node()
        started.start_node()
        started.start_s3("bucket", [source])
        yield started


def test_a_submitted_job_on_s3_equals_a_local_run(cluster, source, calm_lake):
    Path("rayqc.toml").write_text("[blur]\nmax_gap_s = 0.125")
    job = cluster.run([ROOT / "jobs/submit.sh", f"s3://bucket/{source.name}", "s3://bucket/lake"])
    assert job.code == 0, job.out + job.err
    assert "ray engine" in job.out
    for view in ("frame_metrics", "findings", "verdicts", "coverage"):
        query = f"select columns(lambda name: name <> 'clip_id') from {view} order by all"
        assert cluster.rayqc("sql", query, "--lake", "s3://bucket/lake", "--output", "s3.parquet").code == 0
        rayqc.open_lake(calm_lake).write(query, "local.parquet")
        assert Path("s3.parquet").read_bytes() == Path("local.parquet").read_bytes()

    cluster.run([sys.executable, "-c", "import s3fs; s3fs.S3FileSystem().get('bucket/lake/', 'copy/', recursive=True)"])
    manifest = json.loads(next(Path("copy/runs").iterdir()).read_text())
    assert manifest["settings"]["file"] == {"blur": {"max_gap_s": 0.125}}
    assert not any(SECRET_KEY.encode() in path.read_bytes() for path in Path("copy").rglob("*.*") if path.is_file())
    assert SECRET_KEY not in job.out + job.err
    again = cluster.rayqc("check", f"s3://bucket/{source.name}", "--lake", "s3://bucket/lake", "--format", "json")
    assert json.loads(again.out)["run"]["frames_decoded"] == 0


def test_s3_is_read_about_once(cluster, source, tmp_path):
    count = tmp_path / "count"
    cluster.spawn([sys.executable, ROOT / "tests/support/relay.py", 8444, 8333, count])
    wait_until(count.exists)
    assert cluster.rayqc("check", f"s3://bucket/{source.name}", AWS_ENDPOINT_URL="http://127.0.0.1:8444").code == 0
    size = sum(path.stat().st_size for path in source.rglob("*") if path.is_file())
    assert 0.9 * size < int(count.read_text()) < 1.2 * size


def test_a_quick_audit_reads_little_of_s3(cluster, source, tmp_path):
    count = tmp_path / "count"
    cluster.spawn([sys.executable, ROOT / "tests/support/relay.py", 8445, 8333, count])
    wait_until(count.exists)
    # One spot check among ten episodes would be a tenth by itself.
    options = ("--quick", "--set", "spot-checks.share=0")
    result = cluster.rayqc("check", f"s3://bucket/{source.name}", *options, AWS_ENDPOINT_URL="http://127.0.0.1:8445")
    assert "SCREENED" in result.out
    assert int(count.read_text()) < 0.15 * sum(path.stat().st_size for path in source.rglob("*") if path.is_file())


def test_wrong_credentials_get_a_message(cluster, source):
    result = cluster.rayqc("check", f"s3://bucket/{source.name}", AWS_SECRET_ACCESS_KEY="wrong")
    assert result.code == 2
    assert f"s3://bucket/{source.name}" in result.err
    assert "Traceback" not in result.err


@pytest.mark.parametrize("victim", VICTIMS)
def test_a_kill_loses_and_doubles_nothing(cluster, source, calm_lake, tmp_path, victim):
    assert audit_with_a_kill(cluster, source, tmp_path / "lake", victim, random.Random(victim), within_s=1)
    assert_same(tmp_path / "lake", contents(calm_lake))


def test_a_node_that_lacks_the_lake_fails_the_run_at_once(cluster, source, tmp_path):
    hidden = tmp_path / "own-disk"
    hidden.mkdir()
    hiding = f'mount -t tmpfs none {shlex.quote(str(hidden))} && exec "$@"'
    cluster.start_node(wrapper=["unshare", "--mount", "sh", "-c", hiding, "-"])
    result = cluster.rayqc("check", source, "--lake", hidden / "lake", "--address", HEAD)
    cluster.kill_node(-1)
    assert result.code == 2
    assert f"does not see the lake {hidden}/lake" in result.err
    assert not (hidden / "lake" / "frames").exists()


def test_a_worker_of_another_version_is_refused(cluster, source):
    older = "import rayqc; rayqc.__version__ = '0.0.1'; from rayqc.cli.main import run; run()"
    result = cluster.run([sys.executable, "-c", older, "check", source, "--address", HEAD])
    assert result.code == 2
    assert f"has rayqc {rayqc.__version__} and the driver has 0.0.1" in result.err


def test_a_job_that_asks_for_more_cores_than_will_come_runs_on_those_there_are(cluster, pristine):
    greedy = "import rayqc.pipeline.ray_engine as engine; engine._SECONDS_PER_PLANNED_CORE = 1e-3; "
    program = greedy + "from rayqc.cli.main import run; run()"
    result = cluster.run([sys.executable, "-c", program, "check", pristine, "--address", HEAD, "--shard", "0/1"])
    assert (result.code, result.err) == (0, "")
