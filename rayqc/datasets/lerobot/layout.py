"""What the LeRobot versions share: where files are, and what a row of the episode table holds."""

import re
from types import NoneType
from typing import Any

from rayqc.datasets.lerobot.features import INFO
from rayqc.datasets.lerobot.metadata import Metadata
from rayqc.datasets.model import Dataset, Episode, EpisodeField
from rayqc.datasets.paths import VIDEO_SUFFIXES, Locator, NumberedFiles, belongs_to
from rayqc.datasets.values import leaves, text, whole
from rayqc.errors import LimitError
from rayqc.storage.limits import MAX_EPISODE_ROWS, MAX_EPISODES

_FORMAT_FIELDS = re.compile(r"episode_index|length|tasks|dataset_(from|to)_index|(data|videos|meta|stats)/.*")
_LONGEST_FIELD = 200


class Layout:
    def __init__(self, dataset: Dataset, data_path: str, video_path: str, metadata: Metadata) -> None:
        self._metadata = metadata
        files = metadata.files
        tables = (path for path in files if path.endswith(".parquet") and not path.startswith("meta/"))
        self.data = Locator(data_path, files, NumberedFiles(tables))
        videos = [path for path in files if path.lower().endswith(VIDEO_SUFFIXES)]
        self.videos = {
            camera.key: Locator(video_path, files, NumberedFiles(p for p in videos if belongs_to(p, camera.key)))
            for camera in dataset.cameras
            if camera.dtype == "video"
        }

    def note_complaints(self) -> None:
        if self.data.complaint:
            self._metadata.note("data-template", INFO, f"data_path {self.data.complaint}")
        complaint = next((locator.complaint for locator in self.videos.values() if locator.complaint), None)
        if complaint:
            self._metadata.note("video-template", INFO, f"video_path {complaint}")


def check_episode_count(count: int, path: str, metadata: Metadata) -> None:
    if count > MAX_EPISODES:
        raise LimitError(
            f"{metadata.root}/{path} gives {count:,} episodes, which is past the limit of {MAX_EPISODES:,}."
        )


def parse_episode(row: dict[str, Any], path: str, dataset: Dataset, metadata: Metadata) -> Episode | None:
    number = whole(row.get("episode_index"))
    if number is None:
        if not metadata.is_damaged(path):
            metadata.note("unparsable", path, "a row has no whole-number episode_index")
        return None
    length = whole(row.get("length"))
    # A length past the limit is only a wrong value, unless the total bears it out.
    if length is not None and MAX_EPISODE_ROWS < length <= (dataset.total_frames or 0):
        raise LimitError(
            f"{metadata.root}/{path} gives episode {number} {length:,} rows, "
            f"which is past the limit of {MAX_EPISODE_ROWS:,}."
        )
    if length is None or not 0 <= length <= MAX_EPISODE_ROWS:
        detail = f"length is {text(row.get('length'))}; expected a whole number up to {MAX_EPISODE_ROWS:,}"
        metadata.note("length", path, detail, number)
        length = None
    tasks = [text(task) or "" for task in leaves(row.get("tasks")) if task is not None]
    span = whole(row.get("dataset_from_index")), whole(row.get("dataset_to_index"))
    declaring = [
        text(key) or ""
        for key, value in row.items()
        if key != "tasks" and isinstance(value, str) and "next" in value.lower()
    ]
    fields = [
        EpisodeField(text(key) or "", (text(value) or "")[:_LONGEST_FIELD])
        for key, value in row.items()
        if not _FORMAT_FIELDS.fullmatch(key) and not isinstance(value, NoneType | list | dict | bytes)
    ]
    is_piece = row.get("is_piece") is True
    return Episode(number, length, tasks, *span, next_state_columns=declaring, is_piece=is_piece, fields=fields)
