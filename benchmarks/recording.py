"""With LeRobot's real writer: what comes back after it is killed, and how soon `check --watch` tells of a take."""

import argparse
import json
import random
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from statistics import median

import rayqc
from benchmarks.datasets import read
from rayqc.datasets.rows import read_episodes
from rayqc.datasets.video.clips import read_clip
from tests.support.chaos import contents
from tests.support.helpers import command

LENGTHS = [20, 31, 25, 20, 20, 36, 21, 24, 30, 22, 27, 20, 23]


@contextmanager
def recorder(python, footage, size):
    """Gives a function that runs a job, and returns when each save returned and how long it all took."""
    arguments = [python, "-P", Path(__file__).with_name("official_recorder.py"), footage, *map(str, size)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(arguments, text=True, **pipes) as process:

        def run(root, **job):
            print(json.dumps(job | {"root": str(root)}), file=process.stdin, flush=True)
            saved_at = []
            while (words := process.stdout.readline().split())[0] != "over":
                saved_at += [float(words[2])] if words[0] == "saved" else []
            return saved_at, float(words[2])

        yield run


def takes_of(root):
    source = read(root)
    episodes = {episode.episode_index: episode for episode in source.dataset.episodes}
    takes = {number: [episodes[number].tasks, rows.to_pylist()] for number, rows in read_episodes(source, episodes)}
    for clip in source.dataset.clips:
        takes[clip.episode_index] += [hash(frame.to_ndarray().tobytes()) for frame in read_clip(source, clip)]
    return [takes.get(number) for number in sorted(episodes)]


def kills(run, folder, count):
    forms = [
        {"cameras": cameras, "is_streaming": streams, "rolls_over": rolls, "lengths": LENGTHS}
        for cameras, streams, rolls in product((1, 2), (False, True), (False, True))
    ]
    seconds = [run(folder / f"whole-{place}", **form)[1] for place, form in enumerate(forms)]
    wholes = [takes_of(folder / f"whole-{place}") for place in range(len(forms))]
    assert {len(whole) for whole in wholes} == {len(LENGTHS)}
    dice, outcomes = random.Random(0), Counter()
    for trial in range(count):
        place, root = trial % len(forms), folder / f"killed-{trial}"
        saved = len(run(root, kill_after_s=dice.uniform(0.1, 0.95) * seconds[place], **forms[place])[0])
        try:
            back = takes_of(root)
        except rayqc.RayqcError as error:
            back = [str(error)] * bool(saved)
        if back == wholes[place][:saved]:
            outcomes["exactly the saved takes"] += 1
        elif back == wholes[place][: saved + 1]:
            outcomes["also a whole take whose save was about to return"] += 1
        else:
            outcomes["wrong"] += 1
            print(f"{root.name} {forms[place]}: {saved} saved, {len(back)} back: {str(back)[:200]}")
        outcomes["takes"] += saved
    print(dict(outcomes))


def watching(run, folder, takes, pause_s):
    root, lake, told_at = folder / "watched", folder / "watched-lake", {}
    arguments = command("check", root, "--watch", "--format=json", "--lake", lake)
    with ThreadPoolExecutor() as pool, subprocess.Popen(arguments, stdout=subprocess.PIPE) as watcher:
        try:
            pool.submit(
                lambda: [told_at.setdefault(json.loads(at)["episode_index"], time.time()) for at in watcher.stdout]
            )
            saved_at, _ = run(root, lengths=[300] * takes, cameras=2, is_streaming=True, pause_s=pause_s)
            time.sleep(30)
        finally:
            watcher.terminate()
    delays = [told_at[number] - at for number, at in enumerate(saved_at)]
    print(f"verdict after a median of {median(delays):.1f} s:", " ".join(f"{each:.1f}" for each in delays))
    decoded = sum(json.loads(path.read_text())["frames_decoded"] for path in lake.glob("runs/*.json"))
    rayqc.check(root, lake=folder / "fresh-lake")
    print(
        f"{decoded} of {600 * takes} frames decoded; as a fresh audit:",
        contents(lake) == contents(folder / "fresh-lake"),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="one with LeRobot 0.7")
    parser.add_argument("footage", help="a video of 600 frames or more")
    parser.add_argument("--kills", type=int, default=0)
    parser.add_argument("--watched-takes", type=int, default=0)
    parser.add_argument("--size", type=int, nargs=2, default=(160, 120), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--pause", type=float, default=10, help="seconds between watched takes")
    parser.add_argument("--folder", type=Path, help="keeps the recordings")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, recorder(options.python, options.footage, options.size) as running:
        if options.kills:
            kills(running, options.folder or Path(scratch), options.kills)
        if options.watched_takes:
            watching(running, options.folder or Path(scratch), options.watched_takes, options.pause)
