"""Writes a two-armed LeRobot v3.0 dataset, with any faults planted before encoding."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rayqc.calibration.demo.motion import NAMES, Signal, Style, trajectories
from rayqc.calibration.demo.scene import Scene
from rayqc.calibration.faults import Fault
from rayqc.calibration.planting import Vectors, planted_pictures, planted_rows
from rayqc.datasets.lerobot import statistics
from rayqc.datasets.lerobot.writer import (
    Placement,
    WrittenEpisode,
    bookkeeping,
    data_path,
    video_feature,
    video_path,
    write_metadata,
)
from rayqc.datasets.video.encoding import ENCODINGS, Encoding, Picture, VideoJoiner

ROBOT_TYPE = "rayqc-demo"
CAMERAS = ("top", "left", "right")
TASKS = ("Stack the blocks.", "Hand the cup from one arm to the other.")
PREFIX = "observation.images."

_SAMPLED_EVERY = 15


class _Take(NamedTuple):
    state: Signal
    action: Signal
    scene: Scene


def generate(
    root: Path,
    lengths: Sequence[int],
    faults: Sequence[Fault] = (),
    *,
    cameras: Sequence[str] = CAMERAS,
    size: tuple[int, int] = (320, 240),
    fps: float = 30,
    encoding: Encoding = ENCODINGS["av1"],
    styles: Sequence[Style] = ("together",),
    seed: int = 0,
) -> Path:
    takes = []
    for number, length in enumerate(lengths):
        random = np.random.default_rng([seed, number])
        takes.append(_Take(*trajectories(random, length, fps, styles[number % len(styles)]), Scene(random, size)))

    def recorded(number: int) -> Vectors:
        return {
            "observation.state": takes[number].state.astype(np.float32),
            "action": takes[number].action.astype(np.float32),
        }

    def film(camera: str) -> list[statistics.Statistics]:
        return _film(root, camera, takes, faults, fps, encoding)

    with ThreadPoolExecutor() as pool:
        picture_statistics = dict(zip(cameras, pool.map(film, cameras), strict=True))

    episodes, tables = [], []
    for number, (take, first_row) in enumerate(zip(takes, np.cumsum([0, *lengths]).tolist(), strict=False)):
        task = number % len(TASKS)
        vectors = recorded(number) | planted_rows(recorded, number, faults)
        scalars = bookkeeping(number, first_row, np.full(len(take.state), task), fps)
        tables.append(
            pa.table(
                {name: pa.FixedSizeListArray.from_arrays(v.ravel(), len(NAMES)) for name, v in vectors.items()}
                | scalars
            )
        )
        stored = {name: statistics.of_values(values) for name, values in (vectors | scalars).items()}
        stored |= {PREFIX + camera: picture_statistics[camera][number] for camera in cameras}
        videos = {PREFIX + camera: Placement(0, first_row) for camera in cameras}
        episodes.append(WrittenEpisode(len(take.state), [TASKS[task]], 0, videos, stored))
    (root / data_path(0)).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.concat_tables(tables), root / data_path(0))

    features = {
        name: {"dtype": "float32", "shape": [len(NAMES)], "names": NAMES} for name in ("observation.state", "action")
    }
    features |= {
        PREFIX + camera: video_feature(*size, encoding.codec, encoding.pixel_format, fps) for camera in cameras
    }
    write_metadata(root, ROBOT_TYPE, fps, features, TASKS[: len(lengths)], episodes)
    return root


def _film(
    root: Path, camera: str, takes: Sequence[_Take], faults: Sequence[Fault], fps: float, encoding: Encoding
) -> list[statistics.Statistics]:
    def sampling(pictures: Iterator[Picture], sample: list[Picture]) -> Iterator[Picture]:
        for index, picture in enumerate(pictures):
            if index % _SAMPLED_EVERY == 0:
                sample.append(picture)
            yield picture

    def film(number: int, key: str) -> Iterator[Picture]:
        return takes[number].scene.film(key.removeprefix(PREFIX), takes[number].state)

    found = []
    with VideoJoiner(root / video_path(PREFIX + camera, 0), fps) as video:
        for number in range(len(takes)):
            sample: list[Picture] = []
            video.append_pictures(sampling(planted_pictures(film, number, PREFIX + camera, faults), sample), encoding)
            found.append(statistics.of_histogram(statistics.histogram_of(sample), len(takes[number].state)))
    return found
