"""What the speed benchmarks share: the yardstick, and timing a command."""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import av
import pyarrow.parquet as pq

from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.storage.location import Location


class Timing(NamedTuple):
    seconds: float
    peak_mb: float
    output: str


def run_rayqc(*arguments):
    return run_python("-m", "rayqc", *arguments)


def run_python(*arguments):
    """Needs GNU time: a direct child's peak memory would count this process's too."""
    with tempfile.NamedTemporaryFile("r") as peak:
        command = ["time", "--quiet", "--format=%M", f"--output={peak.name}", sys.executable, *map(str, arguments)]
        started = time.perf_counter()
        process = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        if process.returncode not in (0, 1):
            raise RuntimeError(f"{arguments} failed")
        return Timing(time.perf_counter() - started, int(peak.read()) / 1024, process.stdout)


def bare_decode(dataset_path, cores=1, most_per_file=None):
    """Frames, and the seconds that `cores` threads take when each decodes all of them, divided by `cores`.

    That is perfect sharing of the work, but with every core as loaded as it is in an audit.
    """
    source = read_source("bare", Location(dataset_path), LooseOptions())
    embedded = {camera.key for camera in source.dataset.cameras if camera.dtype == "image"}
    files = sorted(
        {(Path(source.root.path(clip.path)), clip.camera) for clip in source.dataset.clips if clip.is_present}
    )

    def decode_all(_):
        return sum(
            _decode_images(path, camera) if camera in embedded else _decode_video(path, most_per_file)
            for path, camera in files
        )

    started = time.perf_counter()
    with ThreadPoolExecutor(cores) as pool:
        frames = max(pool.map(decode_all, range(cores)))
    return frames, (time.perf_counter() - started) / cores


def bare_seconds(dataset_path, frames, cores, most_per_file):
    """With `most_per_file`, it is scaled up to all `frames`."""
    decoded, seconds = bare_decode(dataset_path, cores, most_per_file)
    return seconds * frames / decoded if most_per_file else seconds


def _decode_video(path, most):
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        stream.cctx.thread_count = 1
        return sum(1 for _ in islice(container.decode(stream), most))


def _decode_images(path, column):
    decoder = av.CodecContext.create("png", "r")
    decoder.thread_count = 1
    batches = pq.ParquetFile(path).iter_batches(64, columns=[column], use_threads=False)
    frames = 0
    for batch in batches:
        for cell in batch.column(0).to_pylist():
            packet = av.Packet(cell["bytes"])
            packet.is_keyframe = True
            frames += len(decoder.decode(packet))
    return frames
