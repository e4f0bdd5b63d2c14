"""Makes a larger v3.0 dataset from a small one by repeating its episodes, with video copied by packet."""

import argparse
import json
from math import inf
from pathlib import Path

import av
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rayqc.datasets.lerobot import statistics, writer
from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.datasets.video.encoding import VideoJoiner
from rayqc.storage.location import Location


def join_clips(source, clips, target, file_mb):
    """Copies one camera's clips into files of about `file_mb`, and says where each is."""
    placements, file = [], 0
    while len(placements) < len(clips):
        with VideoJoiner(target / writer.video_path(clips[0].camera, file), source.dataset.fps) as joiner:
            size = 0
            while len(placements) < len(clips) and size < file_mb * 2**20:
                clip = clips[len(placements)]
                placements.append(writer.Placement(file, joiner.frames))
                with av.open(source.root.path(clip.path)) as container:
                    stream = container.streams.video[0]
                    first = round(clip.from_s * clip.fps)
                    packets = [packet for packet in container.demux(stream) if packet.size][first : first + clip.length]
                    size += sum(packet.size for packet in packets)
                    joiner.append_packets(stream, packets)
        file += 1
    return placements


def repeat(source_path, target, frames, as_one_episode=False, file_mb=inf):
    """Whole episodes, in turn, until there are `frames` camera frames."""
    source = read_source("source", Location(source_path), LooseOptions())
    dataset = source.dataset
    cameras = [camera.key for camera in dataset.cameras]
    chosen, total = [], 0
    while total < frames:
        chosen.append(dataset.episodes[len(chosen) % len(dataset.episodes)])
        total += chosen[-1].length * len(cameras)

    clips = {(clip.episode_index, clip.camera): clip for clip in dataset.clips}
    placements = {
        camera: join_clips(source, [clips[e.episode_index, camera] for e in chosen], target, file_mb)
        for camera in cameras
    }

    rows = pa.concat_tables([pq.read_table(source.root.path(path)) for path in source.data_files])
    takes = [rows.filter(pa.compute.equal(rows["episode_index"], episode.episode_index)) for episode in chosen]
    tables, episodes, first_row = [], [], 0
    for number, own in enumerate([pa.concat_tables(takes)] if as_one_episode else takes):
        columns = {name: own[name] for name in own.column_names}
        columns |= writer.bookkeeping(number, first_row, np.zeros(len(own), np.int64), dataset.fps)
        tables.append(pa.table(columns))
        stored = {name: statistics.of_values(np.array(tables[-1][name].to_pylist())) for name in columns}
        videos = {camera: placements[camera][number] for camera in cameras}
        episodes.append(writer.WrittenEpisode(len(own), [dataset.tasks[0].text], 0, videos, stored))
        first_row += len(own)
    (target / writer.data_path(0)).parent.mkdir(parents=True)
    pq.write_table(pa.concat_tables(tables), target / writer.data_path(0))
    features = json.loads(source.root.read("meta/info.json"))["features"]
    writer.write_metadata(target, dataset.robot_type, dataset.fps, features, [dataset.tasks[0].text], episodes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path, help="a new folder")
    parser.add_argument("--frames", type=int, default=30_000)
    arguments = parser.parse_args()
    if arguments.target.exists():
        parser.error(f"{arguments.target} exists")
    repeat(arguments.source, arguments.target, arguments.frames)
