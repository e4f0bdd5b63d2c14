import json
import os
import shutil
from pathlib import Path

import fsspec
import pytest
from fsspec.implementations.memory import MemoryFile

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.storage import retries
from tests.support.chaos import contents
from tests.support.helpers import LEFT, TOP, command, faults, run, statuses, video_of
from tests.support.hub import SIGNATURE, TOKEN, serving

SOURCE = "hf://datasets/org/robot"


@pytest.fixture
def hub(robot):
    with serving(robot) as server:
        yield server


def check_from(hub, source=SOURCE, *options):
    environment = {"HF_ENDPOINT": hub.url, "HF_TOKEN": TOKEN, "HF_HOME": "hub-home", "HF_HUB_OFFLINE": "0"}
    environment |= {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_ETAG_TIMEOUT": "10"}
    return run(command("check", source, *options, "--format", "json"), env=os.environ | environment)


def test_the_hub_is_paged_streamed_and_waited_for(hub, robot):
    limited = {"/api/datasets/org/robot/tree/main/videos": 429, "/cdn/data/chunk-000/file-000.parquet": 503}
    limited[f"/cdn/{video_of(robot).relative_to(robot)}"] = 429
    hub.fault = lambda path, span: limited.pop(path, None)
    assert check_from(hub).code == 0
    assert len(limited) <= 1
    assert all(span for path, span in hub.requests if path.endswith(".mp4"))
    rayqc.check(robot, lake="local")
    assert contents("rayqc-lake") == contents("local")
    assert json.loads(check_from(hub).out)["run"]["frames_decoded"] == 0


def test_a_network_failure_is_not_blamed_on_the_data_nor_kept(hub, robot):
    def refuse_later_bytes(path, span):
        return 403 if path.startswith("/cdn/") and LEFT in path and not span.startswith("bytes=0-") else None

    hub.fault = refuse_later_bytes
    failed = check_from(hub)
    assert failed.code == 2
    assert set(faults("camera, rule, kind")) == {(LEFT, "not-measured", "unmeasured")}
    written = b"".join(path.read_bytes() for path in Path("rayqc-lake").rglob("*") if path.is_file())
    for secret in (TOKEN, SIGNATURE):
        assert secret not in failed.out + failed.err
        assert secret.encode() not in written

    hub.fault = lambda path, span: None
    assert check_from(hub).code == 0
    assert faults() == []


def test_only_a_hub_url_contacts_the_hub(hub):
    assert check_from(hub, "org/robot").code == 2
    assert hub.requests == []
    missing = check_from(hub, "hf://datasets/org/other")
    assert missing.code == 2
    assert "does not exist" in missing.err


def test_lerobots_cache_is_found_and_its_symlinks_followed(robot, tmp_path, monkeypatch):
    repository = tmp_path / "cache" / "hub" / "datasets--org--arm"
    (repository / "blobs").mkdir(parents=True)
    for number, path in enumerate(path for path in robot.rglob("*") if path.is_file()):
        link = repository / "snapshots" / "abc" / path.relative_to(robot)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(os.path.relpath(shutil.copy(path, repository / "blobs" / str(number)), link.parent))
    monkeypatch.setenv("HF_LEROBOT_HOME", str(tmp_path / "cache"))
    audit = rayqc.check("org/arm")
    assert (audit.datasets[0].dataset, statuses(audit)) == ("arm", ["PASS"] * 3)


@pytest.fixture
def in_memory(robot):
    memory = fsspec.filesystem("memory")
    memory.put(f"{robot}/", "/bucket/robot/", recursive=True)
    yield "memory://bucket"
    memory.rm("/bucket", recursive=True)


def test_any_fsspec_file_system_holds_a_source_and_a_lake(in_memory, robot):
    rayqc.check(f"{in_memory}/robot", lake=f"{in_memory}/lake", workers=1)
    rayqc.check(robot)
    assert contents(f"{in_memory}/lake") == contents("rayqc-lake")
    rayqc.remove("robot", lake=f"{in_memory}/lake")
    assert len(rayqc.sql("from frame_metrics", lake=f"{in_memory}/lake")) == 0


def test_a_failure_that_passes_is_outlasted(in_memory, monkeypatch):
    monkeypatch.setattr(retries, "PAUSES_S", (0, 0, 0))
    failures = [ConnectionResetError("reset")] * 2
    read = MemoryFile.read

    def flaky(self, size=-1):
        if failures and TOP in self.path and self.tell() > 0:
            raise failures.pop()
        return read(self, size)

    monkeypatch.setattr(MemoryFile, "read", flaky)
    audit = rayqc.check(f"{in_memory}/robot", workers=1)
    assert (failures, statuses(audit), audit.errors) == ([], ["PASS"] * 3, [])


def test_a_quick_audit_asks_the_hub_for_no_sample_by_itself(tmp_path):
    source = generate(tmp_path / "long", [150] * 12, cameras=["top"], size=(320, 240))
    with serving(source) as hub:
        done = check_from(hub, SOURCE, "--quick")
    assert json.loads(done.out)["datasets"][0]["statuses"]["SCREENED"] > 6
    assert sum(path.startswith("/cdn/") and path.endswith(".mp4") for path, _ in hub.requests) < 2 * 12
