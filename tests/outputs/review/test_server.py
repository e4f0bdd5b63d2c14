import json
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count
from pathlib import Path

import pytest

import rayqc
from tests.support.helpers import LEFT, TOP, cli, column, video_of
from tests.support.review import edit, reviewing
from tests.support.sandbox import wait_until


@pytest.fixture(scope="module")
def folder(pristine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    rayqc.check(shutil.copytree(pristine, folder / "robot"), lake=folder / "lake")
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with reviewing(folder / "lake") as serving:
        yield serving


def test_it_listens_on_loopback_alone(server):
    port = int(server.host.partition(":")[2])
    listening = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines() if line.split()[3] == "0A"]
    assert [address for address in listening if address.endswith(f":{port:04X}")] == [f"0100007F:{port:04X}"]


@pytest.mark.parametrize(
    "how",
    [
        {"token": ""},
        {"token": "wröng"},
        {"headers": {"Origin": "http://elsewhere.example"}},
        {"headers": {"Origin": "http://127.0.0.1:1"}},
        {"headers": {"Origin": "null"}},
        {"headers": {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "no-cors"}},
        {"headers": {"Host": "elsewhere.example"}},
    ],
)
def test_a_request_without_the_token_or_from_another_site_is_refused(server, folder, how):
    for path, body in (("/", None), ("/api/listing", None), ("/api/decisions", json.dumps([edit(0, "exclude")]))):
        status, answer = server.request(path, body, **how)
        assert (status in (400, 403), b"robot" in answer) == (True, False)
    assert not (folder / "lake/decisions").exists()


def test_no_path_is_served(server, folder):
    (folder / "secret.txt").write_text("secret")
    for path in (
        "/../secret.txt",
        "/%2e%2e/secret.txt",
        f"/{folder}/secret.txt",
        "/api/../lake.json",
        "/robot/meta/info.json",
    ):
        assert server.request(path)[0] == 404
    assert server.request("/api/still", dataset="robot", camera=TOP)[1].startswith(b"\xff\xd8")
    for names in ({"dataset": "../robot", "camera": TOP}, {"dataset": "robot", "camera": "../../secret.txt"}):
        assert server.request("/api/still", **names)[0] == 400


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (edit(9, "keep"), "robot has no episode 9"),
        (edit(0, "keep", dataset="../other"), "has no episode 0"),
        (edit(0, "maybe"), "expected keep or exclude"),
        (edit(0, "cut", "cut", cut_start=40, cut_end=46), "within the episode's 45 frames"),
        (edit(0, "x" * 10_001, "note"), "length <= 10000"),
        ("text", "Expected `object`"),
    ],
)
def test_a_bad_decision_is_named_and_none_of_its_list_is_saved(server, folder, wrong, message):
    status, answer = server.save(edit(1, "keep"), wrong)
    assert (status, message in json.loads(answer)["error"], (folder / "lake/decisions").exists()) == (400, True, False)


def test_a_video_that_changed_since_the_audit_is_not_shown(server, folder):
    assert b"av01" in server.request("/api/segment", dataset="robot", camera=LEFT)[1]
    shutil.copy(video_of(folder / "robot"), video_of(folder / "robot", LEFT))
    assert b"has changed since the audit" in server.request("/api/segment", dataset="robot", camera=LEFT)[1]


def test_a_kill_loses_no_acknowledged_decision(folder):
    shutil.copytree(folder / "lake", "rayqc-lake")
    acknowledged = []

    def cut_until_killed(server):
        with suppress(OSError, HTTPException):
            for name in map(str, names):
                assert server.save(edit(0, "cut", "cut", variant=name, cut_start=0, cut_end=1))[0] == 200
                acknowledged.append(name)

    names = count()
    # Two servers share the lake, and each is killed as it writes and merges files.
    with ThreadPoolExecutor() as pool:
        with reviewing("rayqc-lake") as first, reviewing("rayqc-lake") as second:
            writers = [pool.submit(cut_until_killed, each) for each in (first, first, second, second)]
            wait_until(lambda: len(acknowledged) > 150)
        assert [writer.result() for writer in writers] == [None] * 4
    assert set(acknowledged) <= set(column("select variant from decisions"))
    assert len(list(Path("rayqc-lake/decisions").rglob("*.parquet"))) < 40


def test_a_new_audit_reaches_a_running_server(pristine, folder):
    shutil.copytree(folder / "lake", "rayqc-lake")
    with reviewing("rayqc-lake") as server:
        before = server.request("/api/version")
        rayqc.check(pristine, dataset="later")
        assert server.request("/api/version") != before
        assert [each["name"] for each in json.loads(server.request("/api/listing")[1])["datasets"]] == [
            "later",
            "robot",
        ]
        assert json.loads(server.request("/api/plots", dataset="later", episode=2)[1])
        server.process.terminate()
        assert server.process.wait(20) == 0


def test_a_port_that_is_taken_is_named(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("review", "--lake", folder / "lake", "--port", taken.getsockname()[1], "--no-browser")
    assert (result.code, "is taken" in result.err) == (2, True)
