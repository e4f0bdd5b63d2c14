"""Times `check --no-video` on one core, on generated tables of 14 + 14 dimensions, as the episode count grows."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.timing import run_rayqc
from rayqc.calibration.demo.dataset import TASKS, generate
from rayqc.calibration.demo.motion import NAMES
from rayqc.datasets.lerobot import statistics, writer

FPS, TEMPLATES, EPISODES_PER_TABLE = 30, 8, 500
VECTORS = ("observation.state", "action")


def write(root, template, episodes, length):
    random, listed = np.random.default_rng(0), []
    rows = pq.read_table(template / writer.data_path(0))
    takes = [np.array(rows[key].to_pylist(), np.float32).reshape(TEMPLATES, length, -1) for key in VECTORS]
    for file, first in enumerate(range(0, episodes, EPISODES_PER_TABLE)):
        tables = []
        for number in range(first, min(first + EPISODES_PER_TABLE, episodes)):
            gain = np.float32(random.uniform(0.9, 1.1))
            values = {key: gain * take[number % TEMPLATES] for key, take in zip(VECTORS, takes, strict=True)}
            columns = {key: pa.FixedSizeListArray.from_arrays(own.ravel(), len(NAMES)) for key, own in values.items()}
            tables.append(pa.table(columns | writer.bookkeeping(number, number * length, np.zeros(length, int), FPS)))
            stored = {key: statistics.of_values(own) for key, own in values.items()}
            listed.append(writer.WrittenEpisode(length, TASKS[:1], file, {}, stored))
        (path := root / writer.data_path(file)).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.concat_tables(tables), path)
    features = {key: {"dtype": "float32", "shape": [len(NAMES)], "names": NAMES} for key in VECTORS}
    writer.write_metadata(root, "generated", FPS, features, TASKS[:1], listed)


def main(folder, counts, length):
    template = generate(folder / "template", [length] * TEMPLATES, cameras=["top"], size=(64, 48))
    for episodes in counts:
        root = folder / f"rows-{episodes}"
        write(root, template, episodes, length)
        for name, options in {
            "structure": ["--set=signals.state=[]", "--set=signals.action=[]"],
            "signals": [],
        }.items():
            lake = folder / f"lake-{episodes}-{name}"
            timing = run_rayqc("check", root, "--no-video", "--engine=local", "--workers=1", "--lake", lake, *options)
            rate = episodes * length / timing.seconds
            print(f"{episodes:,} episodes, {name}: {timing.seconds:.1f} s, {rate:,.0f} rows/s, {timing.peak_mb:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__ + " Run it under `taskset -c 0`.")
    parser.add_argument("--episodes", type=int, nargs="+", default=[3000, 32_000])
    parser.add_argument("--length", type=int, default=600)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), arguments.episodes, arguments.length)
