"""A dataset of the target's shape whose videos are empty, and a lake of it in which only measuring is simulated.

Four rendered episodes are measured for real. Every other repeats one of them, with noise and marks of its own.
"""

from unittest import mock

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

import rayqc
from rayqc.calibration.demo.dataset import CAMERAS, PREFIX, TASKS, generate
from rayqc.calibration.demo.motion import NAMES
from rayqc.commands import check
from rayqc.datasets.lerobot import statistics, writer
from rayqc.measure.containers import ContainerRow, Run
from rayqc.outputs.summary import Audit
from rayqc.pipeline.worker import Worker
from rayqc.storage.tables import to_table

EPISODES, LENGTH, FPS = 32_246, 2358, 30
EPISODES_PER_VIDEO, EPISODES_PER_TABLE = 16, 360
TEMPLATES, VARIANTS = 4, 32
KEYS = [PREFIX + camera for camera in CAMERAS]
VECTORS = ("observation.state", "action")


def write_source(root, template, episodes):
    rows = pq.read_table(template / writer.data_path(0))
    stored = [
        {key: statistics.of_values(np.array(rows[key][n * LENGTH : (n + 1) * LENGTH].to_pylist())) for key in VECTORS}
        for n in range(TEMPLATES)
    ]
    listed = []
    for number in range(episodes):
        file, place = divmod(number, EPISODES_PER_VIDEO)
        videos = dict.fromkeys(KEYS, writer.Placement(file, place * LENGTH))
        tasks = [TASKS[number % 2]]
        listed.append(
            writer.WrittenEpisode(LENGTH, tasks, number // EPISODES_PER_TABLE, videos, stored[number % TEMPLATES])
        )
    features = {key: {"dtype": "float32", "shape": [len(NAMES)], "names": NAMES} for key in VECTORS}
    features |= dict.fromkeys(KEYS, writer.video_feature(640, 360, "av1", "yuv420p", FPS))
    writer.write_metadata(root, "simulated", FPS, features, TASKS, listed)
    sizes = {writer.video_path(key, episode.videos[key].file): 400 << 20 for episode in listed for key in KEYS}
    for path, size in (sizes | {writer.data_path(episode.data_file): 100 << 20 for episode in listed}).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        with (root / path).open("wb") as file:
            file.truncate(size)


def replaced(table, **columns):
    for name, values in columns.items():
        kind = table.schema.field(name).type
        is_array = isinstance(values, np.ndarray | pa.Array | pa.ChunkedArray)
        values = pa.chunked_array([values]).cast(kind) if is_array else pa.repeat(pa.scalar(values, kind), len(table))
        table = table.set_column(table.column_names.index(name), name, values)
    return table


class Measurer:
    def __init__(self, lake, episodes):
        def stored(folder, *order):
            table = pq.read_table(lake / folder, partitioning=None)
            return table.sort_by([(name, "ascending") for name in ("episode_index", *order)]).combine_chunks()

        self.episodes, self.random = episodes, np.random.default_rng(0)
        self.tables = {name: stored(name) for name in ("rows", "signals")}
        self.clips = {}
        for key in KEYS:
            frames = stored(f"frames/dataset=template/camera={key}", "frame_index")
            self.clips[key] = [self._noisy(frames.slice(n % TEMPLATES * LENGTH, LENGTH)) for n in range(VARIANTS)]

    def _noisy(self, clip):
        """Repeated values would compress, and scan faster than real ones."""
        floats = [field.name for field in clip.schema if pa.types.is_floating(field.type)]
        noise = {name: pc.multiply(clip[name].chunk(0), self.random.uniform(0.999, 1, LENGTH)) for name in floats}
        return replaced(clip, **noise)

    def _episodes_of(self, record, per_file):
        file = 1000 * int(record.path.split("chunk-")[1][:3]) + int(record.path.split("file-")[1][:3])
        return np.arange(file * per_file, min((file + 1) * per_file, self.episodes))

    def frames(self, record):
        number, size = record.clip.episode_index, -(-LENGTH // record.pieces)
        rows = self.clips[record.clip.camera][number % VARIANTS].slice(record.piece * size, size)
        marks = pc.bit_wise_xor(rows["fingerprint"].chunk(0), int(self.random.integers(1 << 48)))
        own = {"clip_id": record.clip_id, "episode_index": number, "video_path": record.path, "fingerprint": marks}
        return replaced(rows, record_key=record.key, **own)

    def containers(self, record):
        frames = LENGTH * len(self._episodes_of(record, EPISODES_PER_VIDEO))
        facts = ("av1", "yuv420p", 640, 360, 1 / (512 * FPS), FPS, FPS, 1 / FPS, frames, frames / FPS, frames, frames)
        runs = [Run(0, 0, 512, frames)], [Run(0, 0, 2, frames // 2)]
        return to_table(ContainerRow, [ContainerRow(record.key, record.path, record.file.size, *facts, *runs)])

    def rows(self, record):
        numbers = self._episodes_of(record, EPISODES_PER_TABLE)
        own = {"first_row": (numbers - numbers[0]) * LENGTH, "first_index": numbers * LENGTH, "path": record.path}
        return replaced(
            self.tables["rows"].take(numbers % TEMPLATES), record_key=record.key, episode_index=numbers, **own
        )

    def signals(self, record):
        numbers = self._episodes_of(record, EPISODES_PER_TABLE)
        marks = pa.array(
            [[{"mark": mark, "row": 9} for mark in self.random.integers(1 << 56, size=24).tolist()] for _ in numbers]
        )
        rows = self.tables["signals"].take(numbers % TEMPLATES)
        return replaced(rows, record_key=record.key, episode_index=numbers, marks=marks)


def simulate(folder, episodes):
    template = generate(folder / "template", [LENGTH] * TEMPLATES, size=(160, 120))
    rayqc.check(template, lake=folder / "template-lake", engine="local")
    write_source(folder / "target", template, episodes)
    measurer, measure = Measurer(folder / "template-lake", episodes), Worker._measure

    def simulated(worker, root, record):
        is_real = record.table == "statistics"
        return measure(worker, root, record) if is_real else (getattr(measurer, record.table)(record), None)

    with (
        mock.patch.object(Worker, "_measure", simulated),
        mock.patch.object(check, "judge_lake", lambda *_, **__: Audit("")),
    ):
        audit = rayqc.check(folder / "target", lake=folder / "lake", engine="local")
    assert not audit.errors, audit.errors
