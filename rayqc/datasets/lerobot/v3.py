"""Reads the episodes and tasks of LeRobot v3.0, where many episodes share a file."""

import json
from collections import defaultdict
from contextlib import suppress
from typing import Any

import pyarrow.parquet as pq

from rayqc.datasets.files import open_file
from rayqc.datasets.lerobot.features import INFO
from rayqc.datasets.lerobot.layout import Layout, check_episode_count, parse_episode
from rayqc.datasets.lerobot.metadata import Metadata
from rayqc.datasets.lerobot.unfinished import UNFINISHED, rebuilt_rows
from rayqc.datasets.model import Clip, Dataset, Episode, Task
from rayqc.datasets.paths import Locator
from rayqc.datasets.values import real, text, whole
from rayqc.errors import BadFileError
from rayqc.storage.limits import MAX_EPISODE_ROWS
from rayqc.storage.tables import reading_parquet

EPISODES = "meta/episodes"
TASKS = "meta/tasks.parquet"
DATA_PATH = "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
VIDEO_PATH = "videos/{video_key}/chunk-{chunk_index:03d}/file-{file_index:03d}.mp4"


def episode_files(metadata: Metadata) -> list[str]:
    """The loader reads those that are one folder down. Any others count only in their absence."""
    paths = [path for path in metadata.files if path.startswith(f"{EPISODES}/") and path.endswith(".parquet")]
    return [path for path in paths if path.count("/") == EPISODES.count("/") + 2] or paths


def read_v3(dataset: Dataset, info: dict[str, Any], metadata: Metadata, layout: Layout) -> list[str]:
    """Returns the files of the episode table that can be read."""
    dataset.tasks = _read_tasks(metadata)
    paths = episode_files(metadata)
    if not paths:
        metadata.note("absent", EPISODES, "the format requires it")
    check_episode_count(sum(map(metadata.count_rows, paths)), EPISODES, metadata)
    reader = _EpisodeReader(dataset, metadata, layout)
    for path in paths:
        table = metadata.parquet(path, lambda column: not column.startswith("stats/"))
        for row in table.to_pylist() if table else []:
            reader.add(row, path)
    readable = [path for path in paths if not metadata.is_damaged(path)]
    rebuilt = rebuilt_rows(dataset, metadata, layout, max(1, whole(info.get("chunks_size")) or 1000))
    for row in rebuilt:
        reader.add(row, EPISODES)
    if rebuilt:
        _note_rebuilt(metadata, paths, readable, len(rebuilt))
    reader.note_lacking()
    if not paths or readable != paths or any(problem.code == "unplaced" for problem in metadata.problems):
        check_episode_count(dataset.total_episodes or 0, INFO, metadata)
        declared = range(dataset.total_episodes or 0)
        dataset.episodes += [Episode(number, None, is_listed=False) for number in declared if number not in reader.seen]
    _set_window_ends(dataset)
    _find_embedded_images(dataset, metadata, layout)
    return readable


def _note_rebuilt(metadata: Metadata, paths: list[str], readable: list[str], episodes: int) -> None:
    """The part of the table that is missing is then told of once, with the rest of what was not finalised."""
    missing = [EPISODES] if not paths else [path for path in paths[-1:] if path not in readable]
    metadata.problems[:] = [each for each in metadata.problems if each.path not in missing or each.code == "unplaced"]
    metadata.note(UNFINISHED, EPISODES, f"the episode table lacks {episodes} episode{'s' * (episodes > 1)}")


class _EpisodeReader:
    def __init__(self, dataset: Dataset, metadata: Metadata, layout: Layout) -> None:
        self._dataset, self._metadata, self._layout = dataset, metadata, layout
        self.seen: set[int] = set()
        self._located: dict[tuple[str, int | None, int | None], str | None] = {}
        self._rows_in_video: dict[str | None, int] = defaultdict(int)
        self._lacking: dict[str, dict[int, str]] = defaultdict(dict)
        """For each column, the episodes that have no value in it, with their file."""

    def add(self, row: dict[str, Any], path: str) -> None:
        episode = parse_episode(row, path, self._dataset, self._metadata)
        if episode is None:
            return
        if episode.length is None and episode.from_index is not None and episode.to_index is not None:
            episode.length = min(max(0, episode.to_index - episode.from_index), MAX_EPISODE_ROWS)
        episode.data_path = self._locate(row, episode.episode_index, path, "data", self._layout.data)
        self._dataset.episodes.append(episode)
        if episode.episode_index in self.seen:
            return
        self.seen.add(episode.episode_index)
        for camera, locator in self._layout.videos.items():
            video = self._locate(row, episode.episode_index, path, f"videos/{camera}", locator)
            from_s = real(row.get(f"videos/{camera}/from_timestamp"))
            if from_s is None:
                self._lacking[f"videos/{camera}/from_timestamp"][episode.episode_index] = path
                from_s = self._rows_in_video[video] / self._dataset.fps
            self._rows_in_video[video] += episode.length or 0
            to_s = real(row.get(f"videos/{camera}/to_timestamp"))
            is_present = video in self._metadata.files
            self._dataset.clips.append(
                Clip(
                    episode.episode_index,
                    camera,
                    video,
                    is_present,
                    episode.length,
                    self._dataset.fps,
                    from_s,
                    to_s,
                )
            )

    def _locate(self, row: dict[str, Any], number: int, path: str, prefix: str, locator: Locator) -> str | None:
        chunk, file = whole(row.get(f"{prefix}/chunk_index")), whole(row.get(f"{prefix}/file_index"))
        if chunk is None or file is None:
            self._lacking[f"{prefix}/{'file' if file is None else 'chunk'}_index"][number] = path
        if (prefix, chunk, file) not in self._located:
            values: dict[str, int | str] = {"chunk_index": chunk or 0, "file_index": file or 0}
            if prefix != "data":
                values["video_key"] = prefix.removeprefix("videos/")
            found = locator.locate(values, file or 0, chunk or 0)
            if chunk is None or file is None:
                candidates = locator.candidates.paths
                if candidates:
                    found = candidates[0] if len(candidates) == 1 else None
            self._located[prefix, chunk, file] = found
        return self._located[prefix, chunk, file]

    def note_lacking(self) -> None:
        """What every episode lacks is told once. What only some lack is their own fault."""
        for column, episodes in self._lacking.items():
            camera = column.partition("/")[2].rpartition("/")[0] or None
            code = "video-pointer" if camera else "data-pointer"
            if len(episodes) == len(self.seen):
                self._metadata.note(code, min(episodes.values()), f"{column} is missing or empty")
                continue
            for number, path in episodes.items():
                self._metadata.note(code, path, f"{column} is missing or empty for this episode", number, camera)


def _set_window_ends(dataset: Dataset) -> None:
    """The loader reads `length` frames whatever to_timestamp says, so those count up to the next episode."""
    next_start: dict[tuple[str, str | None], float] = {}
    for clip in sorted(dataset.clips, key=lambda clip: -clip.from_s):
        read_until = clip.from_s + (clip.length or 0) / dataset.fps
        following = next_start.get((clip.camera, clip.path), float("inf"))
        if following <= clip.from_s:
            following = float("inf")
        clip.end_s = min(following, max(clip.to_s or 0.0, read_until))
        next_start[clip.camera, clip.path] = clip.from_s


def _find_embedded_images(dataset: Dataset, metadata: Metadata, layout: Layout) -> None:
    cameras = [camera.key for camera in dataset.cameras if camera.dtype == "image"]
    if not cameras:
        return
    # Pictures are where the rows really are, which a stale pointer does not say.
    holder: dict[int, str] = {}
    for path in reversed(layout.data.candidates.paths):
        with (
            suppress(BadFileError),
            open_file(metadata.root, path, metadata.files[path]) as file,
            reading_parquet(file),
        ):
            for column in pq.ParquetFile(file).read(["episode_index"], use_threads=False).columns:
                holder |= {
                    number: path for value in column.unique().to_pylist() if (number := whole(value)) is not None
                }
    for number, episode in {episode.episode_index: episode for episode in dataset.episodes}.items():
        found = holder.get(number, episode.data_path)
        if episode.is_listed:
            dataset.clips += [
                Clip(number, camera, found, found in metadata.files, episode.length, dataset.fps) for camera in cameras
            ]


def _read_tasks(metadata: Metadata) -> list[Task]:
    table = metadata.parquet(TASKS) if metadata.has(TASKS) else None
    if table is None:
        return []
    rows = table.to_pylist()
    column = next((name for name in ("task", "__index_level_0__") if name in table.column_names), "task")
    try:
        index_columns = json.loads(table.schema.metadata[b"pandas"])["index_columns"]
    except TypeError, KeyError, ValueError:
        index_columns = []
    if index_columns != [column]:
        metadata.note("task-index", TASKS, "the task text is not stored as the pandas index")
    return [Task(whole(row.get("task_index")), text(row.get(column))) for row in rows]
