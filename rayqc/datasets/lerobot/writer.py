"""Writes the meta folder of a LeRobot v3.0 dataset, and the bookkeeping columns of its rows."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from rayqc.datasets.lerobot import v3
from rayqc.datasets.lerobot.statistics import Statistics, combined
from rayqc.datasets.model import BOOKKEEPING_COLUMNS

FILES_PER_CHUNK = 1000

# The loader reads tasks with pandas and takes the index for the prompt.
_TASK_INDEX = {
    "index_columns": ["task"],
    "columns": [
        {
            "name": "task",
            "field_name": "task",
            "pandas_type": "unicode",
            "numpy_type": "object",
            "metadata": None,
        }
    ],
}


class Placement(NamedTuple):
    """Where an episode's video is: the file's number, and the frames before it in that file."""

    file: int
    first_frame: int


class WrittenEpisode(NamedTuple):
    length: int
    tasks: list[str]
    data_file: int
    videos: dict[str, Placement]
    statistics: dict[str, Statistics]
    notes: dict[str, Any] | None = None
    """Further columns of the episode table."""


def data_path(file: int) -> str:
    return v3.DATA_PATH.format(chunk_index=file // FILES_PER_CHUNK, file_index=file % FILES_PER_CHUNK)


def video_path(camera: str, file: int) -> str:
    return v3.VIDEO_PATH.format(
        video_key=camera, chunk_index=file // FILES_PER_CHUNK, file_index=file % FILES_PER_CHUNK
    )


def bookkeeping(
    episode_index: int, first_index: int, task_index: NDArray[np.int64], fps: float
) -> dict[str, NDArray[Any]]:
    rows = np.arange(len(task_index))
    columns = (
        (rows / fps).astype(np.float32),
        rows,
        np.full(len(rows), episode_index),
        first_index + rows,
        task_index,
    )
    return dict(zip(BOOKKEEPING_COLUMNS, columns, strict=True))


def video_feature(width: int, height: int, codec: str, pixel_format: str, fps: float) -> dict[str, Any]:
    details = {
        "height": height,
        "width": width,
        "codec": codec,
        "pix_fmt": pixel_format,
        "is_depth_map": False,
        "fps": fps,
        "channels": 3,
    }
    return {
        "dtype": "video",
        "shape": [height, width, 3],
        "names": ["height", "width", "channels"],
        "info": {f"video.{name}": value for name, value in details.items()} | {"has_audio": False},
    }


def write_metadata(
    root: Path,
    robot_type: str | None,
    fps: float,
    features: dict[str, Any],
    tasks: Sequence[str],
    episodes: Sequence[WrittenEpisode],
    given_statistics: dict[str, Any] | None = None,
    given_info: dict[str, Any] | None = None,
) -> None:
    """What is given replaces, or adds to, what is worked out here."""
    standard = {
        name: {"dtype": "float32" if name == "timestamp" else "int64", "shape": [1], "names": None}
        for name in BOOKKEEPING_COLUMNS
    }
    info = {
        "codebase_version": "v3.0",
        "robot_type": robot_type,
        "total_episodes": len(episodes),
        "total_frames": sum(episode.length for episode in episodes),
        "total_tasks": len(tasks),
        "chunks_size": FILES_PER_CHUNK,
        "data_files_size_in_mb": 100,
        "video_files_size_in_mb": 200,
        "fps": int(fps) if fps == int(fps) else fps,
        "splits": {"train": f"0:{len(episodes)}"},
        "data_path": v3.DATA_PATH,
        "video_path": v3.VIDEO_PATH if episodes[0].videos else None,
        "features": features | {name: features.get(name, {}) | each for name, each in standard.items()},
    }
    overall = {feature: combined([e.statistics[feature] for e in episodes]) for feature in episodes[0].statistics}
    episode_file = root / v3.EPISODES / "chunk-000" / "file-000.parquet"
    episode_file.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(_episode_table(episodes, fps), episode_file)
    task_table = pa.table(
        {"task_index": np.arange(len(tasks)), "task": list(tasks)},
        metadata={"pandas": json.dumps(_TASK_INDEX)},
    )
    pq.write_table(task_table, root / v3.TASKS)
    (root / "meta/stats.json").write_text(
        json.dumps(overall | (given_statistics or {}), indent=4, default=np.ndarray.tolist)
    )
    (root / "meta/info.json").write_text(json.dumps(info | (given_info or {}), indent=4))


def _episode_table(episodes: Sequence[WrittenEpisode], fps: float) -> pa.Table:
    def pointer(prefix: str, file: int) -> dict[str, int]:
        return {
            f"{prefix}/chunk_index": file // FILES_PER_CHUNK,
            f"{prefix}/file_index": file % FILES_PER_CHUNK,
        }

    rows, first_index = [], 0
    for number, episode in enumerate(episodes):
        row: dict[str, Any] = {"episode_index": number, "tasks": episode.tasks, "length": episode.length}
        row |= pointer("data", episode.data_file) | pointer("meta/episodes", 0)
        row |= {"dataset_from_index": first_index, "dataset_to_index": first_index + episode.length}
        for camera, (file, first_frame) in episode.videos.items():
            row |= pointer(f"videos/{camera}", file)
            row[f"videos/{camera}/from_timestamp"] = first_frame / fps
            row[f"videos/{camera}/to_timestamp"] = (first_frame + episode.length) / fps
        rows.append(row)
        first_index += episode.length
    table = pa.Table.from_pylist(rows)
    for feature, names in episodes[0].statistics.items():
        for name in names:
            values = np.stack([episode.statistics[feature][name] for episode in episodes])
            table = table.append_column(f"stats/{feature}/{name}", nested_lists(values))
    notes = [episode.notes or {} for episode in episodes]
    for key in dict.fromkeys(key for note in notes for key in note):
        table = table.append_column(key, pa.array([note.get(key) for note in notes]))
    return table


def nested_lists(values: NDArray[Any]) -> pa.Array:
    """One item for each row of an array."""
    column = pa.array(values.reshape(-1))
    for size in values.shape[:0:-1]:
        column = pa.FixedSizeListArray.from_arrays(column, size).cast(pa.list_(column.type))
    return column
