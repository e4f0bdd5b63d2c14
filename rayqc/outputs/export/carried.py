"""What an export takes over from the source's metadata as it is."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rayqc.datasets.lerobot import v2, v3
from rayqc.datasets.lerobot.features import INFO, MODALITY
from rayqc.datasets.lerobot.metadata import Metadata
from rayqc.datasets.model import Feature, Source
from rayqc.datasets.values import mapping

_STATISTICS = "meta/stats.json"
# They hold no episode numbers, so they stay true.
_COPIED = (MODALITY, "meta/subtasks.parquet")
_REWRITTEN = (INFO, _STATISTICS, v2.TASKS, v3.TASKS, v3.EPISODES, "meta/source_episodes.csv")
_PLACEMENT = ("stats", "videos/", "data/", "meta/", "dataset_", "episode_index", "tasks", "length", "__")

_log = logging.getLogger("rayqc")


def declared_features(source: Source) -> dict[str, dict[str, Any]]:
    features = mapping(Metadata(source.root, source.files).json(INFO).get("features"))
    return {key: mapping(feature) for key, feature in features.items()}


def depth_statistics(source: Source, cameras: Iterable[Feature]) -> dict[str, Any]:
    """They are in the sensor's units, which decoding does not give."""
    stored = Metadata(source.root, source.files).json(_STATISTICS) if _STATISTICS in source.files else {}
    return {camera.key: stored[camera.key] for camera in cameras if camera.is_depth and camera.key in stored}


def episode_notes(source: Source) -> dict[Any, dict[str, Any]]:
    """The episode table's own columns, such as success or body_source, by episode."""

    def is_wanted(column: str) -> bool:
        return column == "episode_index" or not column.startswith(_PLACEMENT)

    metadata = Metadata(source.root, source.files)
    if source.dataset.version.startswith("v3"):
        paths = [path for path in source.files if path.startswith(f"{v3.EPISODES}/") and path.endswith(".parquet")]
        rows = [row for path in paths if (table := metadata.parquet(path, is_wanted)) for row in table.to_pylist()]
    else:
        rows = list(metadata.json_lines(v2.EPISODES)) if v2.EPISODES in source.files else []
    return {
        row["episode_index"]: {key: value for key, value in row.items() if not key.startswith(_PLACEMENT)}
        for row in rows
        if isinstance(row.get("episode_index"), int)
    }


def carry_files(source: Source, root: Path) -> None:
    left_behind = []
    for path in sorted(source.root.list_files("meta")):
        if path in _COPIED:
            (root / path).write_bytes(source.root.read(path))
        elif not path.startswith(_REWRITTEN):
            left_behind.append(path)
    if left_behind:
        _log.warning("Not exported, since they may hold the old episode numbers: %s.", ", ".join(left_behind[:10]))
