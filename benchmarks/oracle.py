"""Compares the seven metrics with plain OpenCV on every frame of every video under a folder."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import rayqc
from tests.support.helpers import METRICS, read_video, rows
from tests.support.oracle import seven_metrics


def main(folder):
    worst, frames = 0.0, 0
    paths = sorted(folder.rglob("*.mp4"))
    for path in paths:
        with tempfile.TemporaryDirectory() as lake:
            rayqc.check(path, lake=lake, engine="local")
            ours = np.array(
                rows(f"select {', '.join(METRICS)} from frame_metrics order by frame_index", lake=lake), float
            )
        theirs = np.array(list(seven_metrics(read_video(path))))
        assert (np.isnan(ours) == np.isnan(theirs)).all(), path
        worst = max(worst, np.nanmax(np.abs(ours - theirs) / np.maximum(np.abs(theirs), 1e-300)))
        frames += len(ours)
    print(f"{len(paths)} videos, {frames:,} frames: largest relative difference {worst:.1e}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
