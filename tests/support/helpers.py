import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest import mock

import av
import numpy as np

import rayqc
from rayqc.calibration.demo.motion import trajectories
from rayqc.calibration.demo.scene import Scene
from rayqc.cli import main
from rayqc.datasets.video.encoding import ENCODINGS, encode

SMALL = (160, 120)
TOP, LEFT, RIGHT = (f"observation.images.{name}" for name in ("top", "left", "right"))
METRICS = ("mean_gray", "black_ratio", "bright_ratio", "lap_var", "tenengrad", "mad", "changed_ratio")


def made_once(make):
    """`make` fills a folder. The function that this returns gives that folder, which callers copy."""
    folders = []

    @cache
    def made(*arguments):
        folders.append(TemporaryDirectory(prefix="made-"))
        make(root := Path(folders[-1].name, "dataset"), *arguments)
        return root

    return made


def measure_only(source, **options):
    """A shard is not judged, and judging is most of a small audit's time."""
    return rayqc.check(source, shard="0/1", **options).run


def rows(query, **options):
    return [tuple(row.values()) for row in rayqc.sql(query, **options).to_pylist()]


def column(query, **options):
    return [row[0] for row in rows(query, **options)]


def statuses(audit):
    return [verdict.status for verdict in audit.datasets[0].verdicts]


def faults(columns="episode_index, rule", where="true", **options):
    """The findings above info."""
    return rows(f"select {columns} from findings where severity <> 'info' and {where} order by all", **options)


def measurements(lake="rayqc-lake"):
    return rayqc.sql("select * exclude (dataset, clip_id) from frame_metrics order by all", lake=lake)


def video_of(dataset, camera=TOP):
    return dataset / "videos" / camera / "chunk-000" / "file-000.mp4"


def footage(frames, size=SMALL, seed=0):
    """A moving wrist view."""
    random = np.random.default_rng(seed)
    state, _ = trajectories(random, frames, 30, "together")
    return list(Scene(random, size).film("left", state))


def write_video(path, pictures, encoding="ffv1", fps=30):
    path.parent.mkdir(parents=True, exist_ok=True)
    encode(pictures, fps, ENCODINGS.get(encoding, encoding) if isinstance(encoding, str) else encoding, path)
    return path


def read_video(path):
    with av.open(str(path)) as container:
        for frame in container.decode(video=0):
            yield frame.to_ndarray(format="bgr24")


def packet_offsets(path):
    with av.open(str(path)) as container:
        return [packet.pos for packet in container.demux(video=0) if packet.size]


class Result(NamedTuple):
    code: int
    out: str
    err: str


def cli(*arguments):
    """The command, in this process."""
    out, err = StringIO(), StringIO()
    with (
        mock.patch.object(sys, "argv", ["rayqc", *map(str, arguments)]),
        mock.patch.object(main.signal, "signal"),
        mock.patch.object(main.logging.getLogger("rayqc"), "handlers", []),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main.run()
        except SystemExit as leaving:
            return Result(leaving.code or 0, out.getvalue(), err.getvalue())
    raise AssertionError("the command did not exit")


def command(*arguments):
    return [sys.executable, "-m", "rayqc", *map(str, arguments)]


def run(arguments, **options):
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=300, **options)
    return Result(done.returncode, done.stdout, done.stderr)
