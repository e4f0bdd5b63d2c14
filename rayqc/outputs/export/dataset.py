"""Plans a cleaned LeRobot v3.0 dataset, has the pipeline write its files, and adds the metadata."""

import csv
import json
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from rayqc.datasets.lerobot.writer import Placement, WrittenEpisode, data_path, video_path, write_metadata
from rayqc.datasets.model import LOOSE, Clip, Dataset, Feature, Source
from rayqc.datasets.rows import read_episodes
from rayqc.errors import RayqcError
from rayqc.extras.installed import require
from rayqc.extras.kinematics.poses import oriented_poses
from rayqc.extras.kinematics.settings import OrientationSettings
from rayqc.judging.session import Session
from rayqc.measure.table import key_of
from rayqc.outputs.export.carried import carry_files, declared_features, depth_statistics, episode_notes
from rayqc.outputs.export.jobs import ClipsJob, RowsJob, Turn
from rayqc.outputs.export.row_files import Features, KeptEpisode, WrittenRows, stored_features
from rayqc.outputs.export.video_files import WrittenClip
from rayqc.pipeline.jobs import read_receipt, run_jobs
from rayqc.pipeline.run import Execution
from rayqc.pipeline.worker import Job
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location
from rayqc.storage.spreadsheet import as_text

T = TypeVar("T")

SOURCE_MAP = "meta/source_episodes.csv"

_DATA_FILE_BYTES = 100e6
_VIDEO_FILE_BYTES = 200e6
# Past 1,024 s, LeRobot up to 0.6.1 loses frames to float32 rounding.
_VIDEO_FILE_S = 1000
_SECONDS_PER_BYTE = 1e-8

_log = logging.getLogger("rayqc")


class DatasetExport:
    def __init__(self, session: Session, source: Source, orientation: OrientationSettings | None) -> None:
        """`session` has the table `selection`, and is not needed afterwards."""
        self._source, dataset = source, source.dataset
        if dataset.version == LOOSE:
            raise RayqcError(f"{dataset.name} is videos without LeRobot metadata, and no dataset can be made of it.")
        self._kept = session.rows(_KEPT)
        if not self._kept:
            raise RayqcError(f"No episode of {dataset.name} is kept, so there is nothing to export.")
        if lost := next((row for row in self._kept if not row["rows"]), None):
            raise RayqcError(f"Episode {lost['episode_index']} has no rows that can be read. Exclude it.")
        self._rows_in_file = {row["path"]: row["rows"] for row in session.rows("select path, rows from data_files")}
        self._clips = {(clip.episode_index, clip.camera): clip for clip in dataset.clips}
        self._frames_in_file = Counter[str | None]()
        for clip in dataset.clips:
            self._frames_in_file[clip.path] += clip.length or 0
        ignored = {row["camera"] for row in session.rows("select camera from cameras where not is_selected")}
        for key in sorted(ignored):
            _log.warning("%s is ignored by the configuration, and left out.", key)
        self._cameras = [camera for camera in dataset.cameras if camera.key not in ignored]
        self._plan_rows()
        self._turn = _turning(source, orientation)

    def _plan_rows(self) -> None:
        listed: dict[int, str] = {}
        for task in self._source.dataset.tasks:
            if task.task_index is not None and task.text is not None:
                listed.setdefault(task.task_index, task.text)
        self._task_places = {index: place for place, index in enumerate(sorted(listed))}
        self._tasks = [listed[index] for index in sorted(listed)]
        places = {text: place for place, text in enumerate(self._tasks)}
        firsts = accumulate((row["rows"] for row in self._kept), initial=0)
        self._episodes = []
        for number, (row, first) in enumerate(zip(self._kept, firsts, strict=False)):
            usual = (row["tasks"] or self._tasks[:1] or [""])[0]
            if not set(row["task_indexes"] or [None]) <= listed.keys() and usual not in places:
                places[usual] = len(self._tasks)
                self._tasks.append(usual)
            self._episodes.append(
                KeptEpisode(row["episode_index"], number, first, row["rows"], row["path"], places.get(usual, 0))
            )

    def write(self, root: Path, execution: Execution) -> int:
        """Returns how many clips had to be encoded again."""
        self._write_source_map(root)
        declared = declared_features(self._source)
        features = self._row_features(declared)
        row_jobs = list(self._row_jobs(features))
        clip_jobs = {camera.key: list(self._clip_jobs(camera)) for camera in self._cameras}
        jobs = [*row_jobs, *(job for of_camera in clip_jobs.values() for job in of_camera)]
        receipts = run_jobs(execution, Location(root), SOURCE_MAP, self._source, jobs)

        rows: list[tuple[int, WrittenRows]] = [
            (file, each)
            for file, job in enumerate(row_jobs)
            for each in read_receipt(receipts[job.key], list[WrittenRows])
        ]
        clips: dict[str, list[WrittenClip]] = {
            camera: [clip for job in of_camera for clip in read_receipt(receipts[job.key], list[WrittenClip])]
            for camera, of_camera in clip_jobs.items()
        }
        numbers = {camera: _number_videos(root, camera, written) for camera, written in clips.items()}
        notes = episode_notes(self._source)
        episodes = []
        for place, (episode, (data_file, written)) in enumerate(zip(self._episodes, rows, strict=True)):
            own = {camera: clips[camera][place] for camera in clips}
            videos = {key: Placement(numbers[key][c.file], c.first_frame) for key, c in own.items() if c.file}
            statistics = written.statistics | {key: c.statistics for key, c in own.items() if c.statistics}
            tasks = [self._tasks[task] for task in written.tasks]
            episodes.append(
                WrittenEpisode(episode.length, tasks, data_file, videos, statistics, notes.get(episode.source_index))
            )
        for camera in self._cameras:
            features[camera.key] = _camera_feature(camera, declared.get(camera.key, {}), clips[camera.key][0].feature)
        carry_files(self._source, root)
        dataset = self._source.dataset
        in_declared_order = {key: features[key] for key in (*declared, *features) if key in features}
        depth = depth_statistics(self._source, self._cameras)
        write_metadata(root, dataset.robot_type, dataset.fps, in_declared_order, self._tasks, episodes, depth)
        return sum(clip.is_encoded_again for written in clips.values() for clip in written)

    def _write_source_map(self, root: Path) -> None:
        (root / SOURCE_MAP).parent.mkdir(parents=True)
        with (root / SOURCE_MAP).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["episode_index", "source_dataset", "source_episode_index", "status"])
            name = as_text(self._source.dataset.name)
            writer.writerows([place, name, row["episode_index"], row["status"]] for place, row in enumerate(self._kept))

    def _row_features(self, declared: Features) -> Features:
        first = self._episodes[0]
        sample = dict(read_episodes(self._source, [first.source_index], [first.path]))
        if not sample:
            raise RayqcError(f"{self._source.root}/{first.path}: episode {first.source_index} cannot be read.")
        embedded = {camera.key: declared[camera.key] for camera in self._cameras if camera.dtype == "image"}
        cameras = {camera.key for camera in self._source.dataset.cameras}
        stored = stored_features(sample[first.source_index], declared)
        return {key: feature for key, feature in stored.items() if key not in cameras} | embedded

    def _job(
        self, target: str, paths: set[str | None], numbers: set[int], size: float
    ) -> tuple[str, int, str, FileInfo, float, str, Dataset, dict[str, FileInfo]]:
        """The fields of an `ExportJob`. It has only what it needs of the source, which keeps it small."""
        source = self._source
        episodes = [episode for episode in source.dataset.episodes if episode.episode_index in numbers]
        dataset = replace(source.dataset, episodes=episodes, clips=[], tasks=[], problems=[], statistics=[])
        files = {path: source.files[path] for path in paths if path in source.files}
        return "export", key_of(target), min(files), files[min(files)], size * _SECONDS_PER_BYTE, target, dataset, files

    def _row_jobs(self, features: Features) -> Iterator[Job]:
        def size(episode: KeptEpisode) -> float:
            return self._source.files[episode.path].size * episode.length / (self._rows_in_file[episode.path] or 1)

        for file, group in enumerate(_filled(self._episodes, lambda episode: size(episode) / _DATA_FILE_BYTES)):
            paths, numbers = {episode.path for episode in group}, {episode.source_index for episode in group}
            job = self._job(data_path(file), set(paths), numbers, 5 * sum(map(size, group)))
            yield RowsJob(*job, group, json.dumps(features), self._task_places, self._turn)

    def _clip_jobs(self, camera: Feature) -> Iterator[Job]:
        def size(clip: Clip) -> float:
            return (
                self._source.files[clip.path or ""].size * (clip.length or 0) / (self._frames_in_file[clip.path] or 1)
            )

        clips = []
        for episode in self._episodes:
            clip = self._clips.get((episode.source_index, camera.key))
            if clip is None or clip.path not in self._source.files:
                raise RayqcError(f"The video of {camera.key} in episode {episode.source_index} is absent. Exclude it.")
            clips.append(replace(clip, length=episode.length))
        groups = _filled(clips, lambda c: max(size(c) / _VIDEO_FILE_BYTES, (c.length or 0) / c.fps / _VIDEO_FILE_S))
        for number, group in enumerate(groups):
            target = f"{self._cameras.index(camera)}-{number}"
            yield ClipsJob(
                *self._job(target, {clip.path for clip in group}, set(), sum(map(size, group))), camera, group
            )


def _turning(source: Source, orientation: OrientationSettings | None) -> Turn | None:
    if not orientation or not orientation.turn:
        return None
    require("kinematics", "orientation.turn", ("scipy",))
    poses = oriented_poses(source.dataset, orientation)
    _log.warning("Turned by %s degrees: %s.", orientation.turn, ", ".join(pose.selector for pose in poses))
    return Turn(poses, orientation.turn)


def _filled(items: Sequence[T], share: Callable[[T], float]) -> Iterator[list[T]]:
    """Runs of items whose shares of a file add up to at most one."""
    group: list[T] = []
    total = 0.0
    for item in items:
        if group and total + share(item) > 1:
            yield group
            group, total = [], 0.0
        group.append(item)
        total += share(item)
    yield group


def _number_videos(root: Path, camera: str, clips: Sequence[WrittenClip]) -> dict[str, int]:
    numbers = {file: number for number, file in enumerate(dict.fromkeys(clip.file for clip in clips if clip.file))}
    for file, number in numbers.items():
        target = root / video_path(camera, number)
        if not target.resolve().is_relative_to((root / "videos").resolve()):
            raise RayqcError(f"The camera name {camera!r} would put its videos outside the dataset.")
        target.parent.mkdir(parents=True, exist_ok=True)
        (root / file).rename(target)
    return numbers


def _camera_feature(camera: Feature, declared: dict[str, Any], found: dict[str, Any] | None) -> dict[str, Any]:
    if camera.is_depth:
        return declared
    if found is None:
        return declared | {"shape": [camera.height, camera.width, 3], "names": ["height", "width", "channels"]}
    details = declared.get("info")
    return found | {"info": (details if isinstance(details, dict) else {}) | found["info"]}


_KEPT = """
    select episode_index, status, tasks, path, rows, task_indexes
    from selection
    join episodes using (dataset, episode_index)
    left join episode_rows using (dataset, episode_index)
    where is_kept
    order by episode_index
"""
