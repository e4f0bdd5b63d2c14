"""Gives episodes of a copied dataset another length or task, in its rows and its metadata."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rayqc.calibration.faults import Fault
from rayqc.calibration.row_editing import data_tables, with_values
from rayqc.datasets.lerobot import v2, v3
from rayqc.datasets.lerobot.features import INFO
from rayqc.datasets.model import Dataset, Source
from rayqc.datasets.rows import scalars
from rayqc.errors import RayqcError

Edits = dict[int, dict[str, Any]]
"""New values in the episode table, by episode."""


def relist(root: Path, source: Source, faults: Sequence[Fault]) -> None:
    dataset = source.dataset
    kept = {fault.episode_index: fault.kept_rows(fault.end_frame) for fault in faults}
    lost = Counter({fault.episode_index: fault.end_frame - len(kept[fault.episode_index]) for fault in faults})
    if lost.total() and any(camera.is_depth and camera.dtype == "video" for camera in dataset.cameras):
        raise RayqcError(f"{dataset.source} has depth video, which '{faults[0].kind}' cannot shorten.")
    tasks = {episode.episode_index: episode.tasks[:1] for episode in dataset.episodes}
    edits, lost_before = _shortened(dataset, lost)
    for fault in faults:
        if fault.other_episode is not None:
            edits[fault.episode_index]["tasks"] = tasks[fault.other_episode]

    task_indices = {task.text: task.task_index for task in dataset.tasks}
    for path, table, numbers in data_tables(root, source):
        parts = [table[:0]]
        for number in dict.fromkeys(numbers.tolist()):
            rows = table.filter(numbers == number)
            part = rows.take([row for row in kept[number] if row < len(rows)]) if number in kept else rows
            # The rows that stay are stamped and counted as if there had been no others.
            stamps = {name: scalars(rows[: len(part)], name) for name in ("timestamp", "frame_index", "index")}
            if stamps["index"] is not None:
                stamps["index"] = stamps["index"] - lost_before.get(number, 0)
            for text in task_indices.keys() & edits.get(number, {}).get("tasks", []):
                stamps["task_index"] = np.full(len(part), task_indices[text])
            parts.append(_with_columns(part, stamps))
        pq.write_table(pa.concat_tables(parts), path)

    _edit_episodes(root, source, edits)
    if dataset.total_frames is not None:
        info = json.loads((root / INFO).read_bytes()) | {"total_frames": dataset.total_frames - lost.total()}
        (root / INFO).write_text(json.dumps(info, indent=4))


def _shortened(dataset: Dataset, lost: Counter[int]) -> tuple[Edits, dict[int, int]]:
    """Also how many rows are lost before each episode."""
    edits: Edits = {}
    lost_before, total = {}, 0
    for episode in dataset.episodes:
        number = episode.episode_index
        lost_before[number], total = total, total + lost[number]
        edits[number] = {"length": (episode.length or 0) - lost[number]}
        if episode.from_index is not None and episode.to_index is not None:
            edits[number]["dataset_from_index"] = episode.from_index - lost_before[number]
            edits[number]["dataset_to_index"] = episode.to_index - total
    lost_in_file: Counter[str | None] = Counter()
    for clip in sorted(dataset.clips, key=lambda clip: clip.from_s):
        if clip.to_s is not None:
            own, prefix = edits[clip.episode_index], f"videos/{clip.camera}"
            own[f"{prefix}/from_timestamp"] = clip.from_s - lost_in_file[clip.path] / clip.fps
            lost_in_file[clip.path] += lost[clip.episode_index]
            own[f"{prefix}/to_timestamp"] = clip.to_s - lost_in_file[clip.path] / clip.fps
    return edits, lost_before


def _edit_episodes(root: Path, source: Source, edits: Edits) -> None:
    def edited(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [row | edits.get(row.get("episode_index", -1), {}) for row in rows]

    for path in source.files:
        if path == v2.EPISODES:
            rows = [json.loads(line) for line in (root / path).read_bytes().splitlines() if line.strip()]
            (root / path).write_text("".join(f"{json.dumps(row)}\n" for row in edited(rows)))
        elif path.startswith(f"{v3.EPISODES}/") and path.endswith(".parquet"):
            table = pq.ParquetFile(root / path).read()
            pq.write_table(pa.Table.from_pylist(edited(table.to_pylist()), table.schema), root / path)


def _with_columns(table: pa.Table, columns: dict[str, np.ndarray | None]) -> pa.Table:
    for name, values in columns.items():
        if values is not None and name in table.column_names:
            table = with_values(table, name, slice(None), values[:, None])
    return table
