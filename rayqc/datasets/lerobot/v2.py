"""Reads the episodes and tasks of LeRobot v2.0 and v2.1: one data file and one video an episode."""

from typing import Any

from rayqc.datasets.lerobot.layout import Layout, check_episode_count, parse_episode
from rayqc.datasets.lerobot.metadata import Metadata
from rayqc.datasets.model import Clip, Dataset, Episode, Task
from rayqc.datasets.paths import file_number
from rayqc.datasets.values import text, whole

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
    check_episode_count(metadata.count_rows(EPISODES), EPISODES, metadata)
    rows = metadata.json_lines(EPISODES) if metadata.has(EPISODES) else []
    episodes = [episode for row in rows if (episode := parse_episode(row, EPISODES, dataset, metadata))]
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
            episode.length = metadata.count_rows(episode.data_path or "") or None
        if number in seen:
            continue
        seen.add(number)
        for camera in dataset.cameras:
            path = episode.data_path
            if camera.dtype == "video":
                path = layout.videos[camera.key].locate(values | {"video_key": camera.key}, number)
            dataset.clips.append(Clip(number, camera.key, path, path in metadata.files, episode.length, dataset.fps))
