"""Times every command and its Python function on datasets of usual and unusual shapes."""

import argparse
import json
import shutil
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

import rayqc
from benchmarks.repeat import repeat
from benchmarks.timing import bare_decode, run_rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.datasets.video.encoding import ENCODINGS
from rayqc.machine import usable_cores
from tests.support.editing import DATA, edit_info, edit_table, to_images
from tests.support.helpers import LEFT, read_video


def rendered(root, lengths, size, codec="av1"):
    return generate(root, lengths, cameras=["left"], size=size, encoding=ENCODINGS[codec])


def repeated(root, seed, frames, **options):
    repeat(seed, root, frames, **options)
    shutil.rmtree(seed)


def wide(root):
    def widen(table):
        for key in ("observation.state", "action"):
            values = np.tile(np.array(table[key].to_pylist(), np.float32), 18)[:, :250]
            table = table.drop_columns(key).append_column(key, [list(values)])
        return table

    def declare(info):
        for key in ("observation.state", "action"):
            info["features"][key] |= {"shape": [250], "names": [f"joint_{n}" for n in range(250)]}

    seed = rendered(root.with_name("seed"), [600] * 10, (640, 480))
    edit_table(seed / DATA, widen)
    edit_info(seed, declare)
    repeated(root, seed, 30_000)


def embedded(root, real):
    rendered(root, [200] * 10, (64, 48))
    pictures = read_video(next((real / "g1-v30").rglob("*.mp4")))
    to_images(root, [picture for picture, _ in zip(pictures, range(2000), strict=False)])
    edit_info(root, lambda info: info["features"][LEFT].update(shape=[480, 640, 3]))
    # A row group an episode, as LeRobot writes them.
    pq.write_table(pq.read_table(root / DATA), root / DATA, row_group_size=200)


def makers(real):
    def scaled(lengths, size, codec, frames, **options):
        return lambda root: repeated(root, rendered(root.with_name("seed"), lengths, size, codec), frames, **options)

    return {
        "tiny": lambda root: repeat(real / "g1-v30", root, 1),
        "usual": lambda root: repeat(real / "g1-v30", root, 30_000),
        "tenfold": lambda root: repeat(real / "g1-v30", root, 300_000),
        "3000-episodes": scaled([60] * 20, (640, 480), "av1", 180_000),
        "one-hour": lambda root: repeat(real / "g1-v30", root, 108_000, as_one_episode=True),
        "1080p": scaled([150] * 2, (1920, 1080), "av1", 6000),
        "96x96": scaled([300] * 20, (96, 96), "av1", 120_000),
        "long-gop": scaled([600] * 3, (640, 480), "h264-long", 30_000),
        "embedded": lambda root: embedded(root, real),
        "250-dimensions": wide,
    }


def time_shape(root):
    # The footage repeats, so the start of a file gives the rate of all of it.
    sampled, sampled_s = bare_decode(root, usable_cores(), most_per_file=6000)
    audit = run_rayqc("check", root, "--format=json")
    frames = json.loads(audit.output)["run"]["frames_decoded"]
    bare_s = sampled_s * frames / sampled
    print(f"{root.name}: {frames:,} frames, bare {bare_s:.1f} s; check {audit.seconds:.1f} s, {audit.peak_mb:.0f} MB")
    # Repeated episodes are duplicates, and an export must have something to keep.
    keeping = {"duplicate-episode.enabled": False, "joined-episodes.enabled": False}
    rayqc.judge(settings=keeping)
    calls = {
        ("check", root, "--set=duplicate-episode.enabled=false", "--set=joined-episodes.enabled=false"): lambda: (
            rayqc.check(root, settings=keeping)
        ),
        ("judge", "--dry-run"): lambda: rayqc.judge(dry_run=True),
        ("sql", "from findings"): lambda: rayqc.sql("from findings"),
        ("rules",): rayqc.rules,
        ("signals",): rayqc.signals,
        ("report",): rayqc.report,
        ("export", "mask"): lambda: rayqc.export("mask"),
        ("export", "summary"): lambda: rayqc.export("summary"),
        ("export", "dataset", "--output=first"): lambda: rayqc.export("dataset", "second"),
    }
    for arguments, function in calls.items():
        timing, started = run_rayqc(*arguments), time.perf_counter()
        function()
        name = "rerun" if arguments[0] == "check" else " ".join(arguments[: 1 + (arguments[0] == "export")])
        print(
            f"  {name:16}{timing.seconds:6.2f} s {timing.peak_mb:6.0f} MB; "
            f"function {time.perf_counter() - started:.2f} s",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public test datasets")
    parser.add_argument("folder", type=Path, help="where the datasets are made, and used again")
    parser.add_argument("shapes", nargs="*")
    parser.add_argument("--only-make", action="store_true")
    options = parser.parse_args()
    for shape, make in makers(options.data.absolute()).items():
        if shape in (options.shapes or [shape]):
            if not (dataset := options.folder.absolute() / shape).exists():
                make(dataset)
            if not options.only_make:
                with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
                    time_shape(dataset)
