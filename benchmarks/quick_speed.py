"""Times a quick audit beside bare PyAV decoding and a full audit of the same files."""

import argparse
from pathlib import Path
from statistics import median

from benchmarks.datasets import read
from benchmarks.speed import audit
from benchmarks.timing import bare_seconds
from rayqc.machine import usable_cores


def main(dataset, rounds, most_per_file):
    frames = sum(clip.length for clip in read(dataset).dataset.clips if clip.is_present)
    times = []
    for _ in range(rounds):
        bare_s = bare_seconds(dataset, frames, usable_cores(), most_per_file)
        quick, run = audit(dataset, "--quick")
        full_s = float("nan") if most_per_file else audit(dataset)[0].seconds
        times.append((bare_s, quick.seconds, full_s))
    bare_s, quick_s, full_s = map(median, zip(*times, strict=True))
    print(
        f"{dataset.name}: {frames:,} frames, {run['frames_decoded'] / frames:.0%} decoded; bare {bare_s:.1f} s, "
        f"quick {quick_s:.1f} s ({bare_s / quick_s:.1f} times as fast), full {full_s:.1f} s; {quick.peak_mb:.0f} MB",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--sample", type=int, help="scale bare decoding up from this many frames a file; no full audit")
    arguments = parser.parse_args()
    for path in arguments.datasets:
        main(path, arguments.rounds, arguments.sample)
