"""Times the review app in a browser, on the lake of `benchmarks.scale`, whose first files get real contents."""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import av
import numpy as np
import pyarrow.parquet as pq
from msgspec.structs import replace

from benchmarks import simulation
from rayqc.datasets.lerobot import writer
from rayqc.datasets.video.encoding import VideoJoiner
from rayqc.lake.sources import catalogued_source, write_known_files
from rayqc.storage.location import Location
from tests.support.browser import chromium, find, type_keys
from tests.support.review import reviewing

VIDEO_FILES, STEPS = 2, 24

# Milliseconds from a key to the episode's second frame, and to its plots.
STEP = """
    const [key, finish, started, times] = [arguments[0], arguments[1], performance.now(), {}];
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const look = () => {
        if (/frame [1-9]/.test(position.value)) times.playing ??= performance.now() - started;
        if (document.querySelector(".general .plot")) times.plots ??= performance.now() - started;
        times.playing && times.plots ? finish(times) : setTimeout(look, 10);
    };
    look();
"""


def looped_video(footage, path, size):
    frames = simulation.EPISODES_PER_VIDEO * simulation.LENGTH
    with VideoJoiner(path, simulation.FPS) as video:
        while video.frames < frames:
            with av.open(str(footage)) as container:
                packets = (packet for packet in container.demux(video=0) if packet.size)
                video.append_packets(container.streams.video[0], list(islice(packets, frames - video.frames)))
    assert path.stat().st_size <= size, "the footage is too large"
    os.truncate(path, size)


def looped_rows(template, path, size):
    rows, numbers = pq.read_table(template / writer.data_path(0)), range(simulation.EPISODES_PER_TABLE)
    with pq.ParquetWriter(path, rows.schema, compression="zstd", use_dictionary=False) as file:
        for number, start in zip(numbers, cycle(np.arange(simulation.TEMPLATES) * simulation.LENGTH), strict=False):
            file.write_table(simulation.replaced(rows.slice(start, simulation.LENGTH), episode_index=number))
    content = path.read_bytes()
    assert len(content) <= size
    footer = 8 + int.from_bytes(content[-8:-4], "little")
    path.write_bytes(content[:-footer].ljust(size - footer, b"\0") + content[-footer:])


def fill_in(folder, footage):
    """The lake is told that these are the files that it measured, so each keeps its size."""
    lake = Location(folder / "lake")
    source = catalogued_source(lake, "target")
    paths = [writer.video_path(key, file) for key in simulation.KEYS for file in range(VIDEO_FILES)]
    for path in paths:
        looped_video(footage, folder / "target" / path, source.files[path].size)
    looped_rows(folder / "template", folder / "target" / writer.data_path(0), source.files[writer.data_path(0)].size)
    for path in (*paths, writer.data_path(0)):
        source.known[path] = replace(source.known[path], stamp=source.root.file_info(path).stamp)
    write_known_files(lake, source)


def main(folder, footage):
    fill_in(folder, footage)
    shutil.rmtree(folder / "lake/decisions", ignore_errors=True)
    with tempfile.TemporaryDirectory() as downloads, chromium(downloads) as page:
        page.implicitly_wait(60)
        started = time.perf_counter()
        with reviewing(folder / "lake") as server:
            print(f"address printed after {time.perf_counter() - started:.1f} s")
            for view, selector in (("overview", ".big"), ("queue", "#episodes a")):
                page.get("data:,")
                started = time.perf_counter()
                page.get(server.at(view=view, sort="Episode"))
                find(page, selector)
                print(f"{view}: {time.perf_counter() - started:.2f} s")
            type_keys(page, "n")
            steps = []
            for _ in range(STEPS):
                time.sleep(1)
                steps.append(page.execute_async_script(STEP, "k"))
            for name in ("playing", "plots"):
                times = [step[name] / 1000 for step in steps]
                print(f"next episode, {name}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")
    shutil.rmtree(folder / "lake/decisions")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of `benchmarks.scale`, judged")
    parser.add_argument("footage", type=Path, help="an MP4 at 30 frames a second, which every camera then shows")
    arguments = parser.parse_args()
    main(arguments.folder, arguments.footage)
