"""Reads the episodes and tasks of LeRobot v2.0 and v2.1: one data file and one video an episode."""

from typing import Any

import pyarrow.parquet as pq

from rayqc.datasets.files import open_file
from rayqc.datasets.lerobot.layout import Layout, parse_episode
from rayqc.datasets.lerobot.metadata import Metadata
from rayqc.datasets.model import Clip, Dataset, Episode, Task
from rayqc.datasets.paths import file_number
from rayqc.datasets.values import text, whole
from rayqc.errors import BadFileError
from rayqc.storage.tables import reading_parquet

EPISODES = "meta/episodes.jsonl"
TASKS = "meta/tasks.jsonl"
EPISODE_STATISTICS = "meta/episodes_stats.jsonl"
DATA_PATH = "data/chunk-{episode_chunk:03d}/episode_{episode_index:06d}.parquet"
VIDEO_PATH = "videos/chunk-{episode_chunk:03d}/{video_key}/episode_{episode_index:06d}.mp4"


def read_v2(dataset: Dataset, info: dict[str, Any], metadata: Metadata, layout: Layout) -> None:
    if metadata.has(TASKS):
        dataset.tasks = [
            Task(whole(row.get("task_index")), text(row.get("task"))) for row in metadata.json_lines(TASKS)
        ]
    if dataset.version != "v2.0":
        metadata.has(EPISODE_STATISTICS)
    rows = metadata.json_lines(EPISODES) if metadata.has(EPISODES) else []
    episodes = [episode for row in rows if (episode := parse_episode(row, EPISODES, metadata))]
    if metadata.is_damaged(EPISODES):
        named = {file_number(path) for path in layout.data.candidates.paths}
        unlisted = named - {episode.episode_index for episode in episodes}
        episodes += [Episode(number, None, is_listed=False) for number in unlisted if number is not None]
    # The loader sorts them too, so their order in the file is no fault.
    dataset.episodes = sorted(episodes, key=lambda episode: episode.episode_index)

    chunk_size = max(1, whole(info.get("chunks_size")) or 1000)
    seen = set()
    for episode in dataset.episodes:
        number = episode.episode_index
        values: dict[str, int | str] = {"episode_chunk": number // chunk_size, "episode_index": number}
        episode.data_path = layout.data.locate(values, number)
        if episode.length is None:
            episode.length = _count_rows(metadata, episode.data_path)
        if number in seen:
            continue
        seen.add(number)
        for camera in dataset.cameras:
            path = episode.data_path
            if camera.dtype == "video":
                path = layout.videos[camera.key].locate(values | {"video_key": camera.key}, number)
            dataset.clips.append(Clip(number, camera.key, path, path in metadata.files, episode.length, dataset.fps))


def _count_rows(metadata: Metadata, path: str | None) -> int | None:
    if path is None or path not in metadata.files:
        return None
    try:
        with open_file(metadata.root, path, metadata.files[path]) as file, reading_parquet(file):
            return pq.read_metadata(file).num_rows
    except BadFileError:
        return None  # The pass over the rows reports it.
