"""Times an export that cuts nothing beside bare PyAV decoding, on a v3.0 dataset repeated to several sizes."""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.datasets import read
from benchmarks.repeat import repeat
from benchmarks.timing import bare_seconds, run_rayqc
from rayqc.machine import usable_cores

# The repeats are copies of each other, and none is to be left out for that.
SETTINGS = ("--set", "duplicate-episode.enabled=false")
LEROBOT_FILE_MB = 200


def main(source, folder, frames, rounds, most_per_file):
    dataset, lake, export = folder / "dataset", folder / "lake", folder / "export"
    repeat(source, dataset, frames, file_mb=LEROBOT_FILE_MB)
    run_rayqc("check", dataset, "--lake", lake, *SETTINGS)
    decoded = sum(clip.length for clip in read(dataset).dataset.clips)
    bare_s = bare_seconds(dataset, decoded, usable_cores(), most_per_file)
    timings = []
    for _ in range(rounds):
        timings.append(run_rayqc("export", "dataset", "--lake", lake, "--output", export))
        shutil.rmtree(export)
    seconds, peak_mb = median(each.seconds for each in timings), max(each.peak_mb for each in timings)
    print(timings[0].output)
    print(
        f"{decoded:,} frames: bare {bare_s:.1f} s, export {seconds:.1f} s ({bare_s / seconds:.1f}x), {peak_mb:.0f} MB"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--frames", type=int, nargs="+", default=[30_000, 300_000])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--sample", type=int, help="scale bare decoding up from this many frames a file")
    arguments = parser.parse_args()
    for size in arguments.frames:
        with tempfile.TemporaryDirectory() as scratch:
            main(arguments.source, Path(scratch), size, arguments.rounds, arguments.sample)
