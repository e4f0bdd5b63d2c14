import json
import os
import shutil
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import fsspec
import pytest
from fsspec.implementations.memory import MemoryFile

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.datasets.sources import default_name
from rayqc.storage import retries
from tests.support.chaos import contents
from tests.support.editing import to_v2
from tests.support.helpers import LEFT, TOP, command, faults, run, statuses, video_of
from tests.support.hub import COMMIT, SIGNATURE, TOKEN, serving

SOURCE = "hf://datasets/org/robot"


@pytest.fixture
def hub(robot):
    with serving(robot) as server:
        yield server


def enlarge(root):
    """A video that is not small is read by ranges."""
    for video in root.rglob("*.mp4"):
        video.write_bytes(video.read_bytes() + (17 << 20).to_bytes(4) + b"free" + bytes((17 << 20) - 8))
    return root


def check_from(hub, source=SOURCE, *options):
    environment = {"HF_ENDPOINT": hub.url, "HF_TOKEN": TOKEN, "HF_HOME": "hub-home", "HF_HUB_OFFLINE": "0"}
    environment |= {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_ETAG_TIMEOUT": "10"}
    return run(command("check", source, *options, "--format", "json"), env=os.environ | environment)


def test_the_hub_is_paged_streamed_and_waited_for(hub, robot):
    limited = {f"/api/datasets/org/robot/tree/{COMMIT}/videos": 429, "/api/datasets/org/robot/refs": 429}
    limited[f"/cdn/{COMMIT}/data/chunk-000/file-000.parquet"] = 503
    limited[f"/cdn/{COMMIT}/{video_of(enlarge(robot)).relative_to(robot)}"] = 429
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

    enlarge(robot)
    hub.fault = refuse_later_bytes
    failed = check_from(hub)
    assert failed.code == 2
    assert set(faults("camera, rule, kind")) == {(LEFT, "not-measured", "unmeasured")}
    written = b"".join(path.read_bytes() for path in Path("rayqc-lake").rglob("*") if path.is_file())
    assert "Traceback" not in failed.err
    for secret in (TOKEN, SIGNATURE):
        assert secret not in failed.out + failed.err
        assert secret.encode() not in written

    hub.fault = lambda path, span: None
    assert check_from(hub).code == 0
    assert faults() == []


def test_the_tag_that_lerobot_trains_on_is_audited_though_it_moves_meanwhile(hub, robot):
    pushed = "1" * 40
    hub.commits[pushed] = Path("empty")
    hub.refs = {"main": pushed, "v2.1": pushed, "v3.0": COMMIT}
    hub.fault = lambda path, span: hub.refs.update({"v3.0": pushed}) if path.startswith("/cdn/") else None
    done = check_from(hub)
    (summary,) = json.loads(done.out)["datasets"]
    assert (summary["dataset"], summary["source"], summary["statuses"]["PASS"]) == ("robot", f"{SOURCE}@{COMMIT}", 3)
    assert "trains on org/robot at v3.0" in done.err
    assert "does not exist" in check_from(hub, f"{SOURCE}@typo").err


def test_a_small_file_takes_at_most_two_requests(tmp_path):
    to_v2(source := generate(tmp_path / "many", [12] * 10, cameras=["top", "left"], size=(64, 48)))
    with serving(source) as hub:
        hub.page = 1000
        assert check_from(hub, f"{SOURCE}@main", "--shard", "0/1").code == 0
    # A download is redirected, and only its first half counts against the Hub's limit.
    downloads = Counter(path for path, _ in hub.requests if "/resolve/" in path)
    assert (set(downloads.values()), len(downloads)) == ({1}, sum(path.is_file() for path in source.rglob("*")))
    assert sum(path.startswith("/api/") for path, _ in hub.requests) < 12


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
    (repository / "refs").mkdir()
    (repository / "refs/v3.0").write_text("abc")
    (repository / "snapshots/newer/meta").mkdir(parents=True)
    (repository / "snapshots/newer/meta/info.json").write_text("{}")
    monkeypatch.setenv("HF_LEROBOT_HOME", str(tmp_path / "cache"))
    audit = rayqc.check("org/arm")
    assert (audit.datasets[0].dataset, statuses(audit)) == ("arm", ["PASS"] * 3)


def test_a_cached_dataset_has_its_name_on_windows_too():
    snapshot = SimpleNamespace(url=r"C:\cache\hub\datasets--org--arm\snapshots\abc")
    assert default_name(snapshot) == "arm"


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
    with serving(enlarge(source)) as hub:
        done = check_from(hub, SOURCE, "--quick")
    assert json.loads(done.out)["datasets"][0]["statuses"]["SCREENED"] > 6
    assert sum(path.startswith("/cdn/") and path.endswith(".mp4") for path, _ in hub.requests) < 2 * 12
