import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from rayqc.commands.watch import Take
from rayqc.outputs.terminal.takes import print_take
from tests.support.chaos import contents
from tests.support.editing import to_v2
from tests.support.helpers import LEFT, SMALL, TOP, cli, command
from tests.support.recorder import Recorder
from tests.support.sandbox import wait_until

LENGTHS = [45, 51, 48]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    root = tmp_path_factory.mktemp("watch") / "whole"
    return generate(root, LENGTHS, [Fault("black", 1, TOP, 10, 40)], cameras=["top", "left"], size=SMALL)


def runs():
    return [json.loads(path.read_text()) for path in sorted(Path("rayqc-lake/runs").glob("*.json"))]


def test_each_take_is_told_once_decoded_once_and_the_lake_ends_as_a_fresh_one(whole, tmp_path):
    arguments = command("check", "live", "--watch", "--format", "json")
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watcher:
        try:
            watcher.stderr.readline()
            assert (os.getpriority(os.PRIO_PROCESS, watcher.pid), len(os.sched_getaffinity(watcher.pid))) == (19, 1)
            # Other tests must not starve it.
            subprocess.run(["renice", "-n", "0", "-p", str(watcher.pid)], capture_output=True)
            recorder, told = Recorder(whole, tmp_path / "live"), []
            for _ in LENGTHS:
                recorder.save()
                told.append(json.loads(watcher.stdout.readline()))
            recorder.finalise()
            wait_until(lambda: len(list(Path("rayqc-lake/judgements").glob("*/judgement.json"))) > len(LENGTHS))
        finally:
            watcher.send_signal(signal.SIGINT)
        assert (watcher.stdout.read(), b"Traceback" in (said := watcher.stderr.read()), watcher.wait()) == (
            b"",
            False,
            0,
        ), said
    expected = [(0, "PASS", []), (1, "FAIL", ["black"]), (2, "PASS", [])]
    assert [(each["episode_index"], each["status"], each["reasons"]) for each in told] == expected
    assert sum(run["frames_decoded"] for run in runs()) == 2 * sum(LENGTHS)
    rayqc.check("live", lake="fresh")
    assert contents("rayqc-lake") == contents("fresh")


def test_a_v2_take_waits_for_its_video_to_be_encoded(tmp_path):
    to_v2(generate(tmp_path / "live", LENGTHS, [Fault("black", 1, LEFT, 10, 40)], cameras=["left"], size=SMALL))
    video = next(Path("live/videos").rglob("episode_000002.mp4"))
    video.rename("later.mp4")
    Path(f"live/images/{LEFT}/episode_000002").mkdir(parents=True)
    takes = rayqc.watch("live")
    assert [next(takes).status, next(takes).status] == ["PASS", "FAIL"]
    Path("later.mp4").rename(video)
    assert next(takes) == Take("live", 2, "PASS", "keep", [], None, None, None)


def test_a_bad_take_rings_the_bell(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")
    print_take(Take("live", 0, "PASS", "keep", [], None, None, None))
    print_take(Take("live", 1, "FAIL", "exclude", ["black"], TOP, "Black for 1.0 s.", "PASS"))
    assert capsys.readouterr().out == "Episode 0: PASS\nEpisode 1: FAIL (was PASS)  black on top: Black for 1.0 s.\n\a"


@pytest.mark.parametrize("arguments", [["one", "two"], ["one", "--quick"]])
def test_what_cannot_be_watched_is_refused(arguments):
    result = cli("check", *arguments, "--watch")
    assert (result.code, "--watch takes one folder" in result.err) == (2, True)
