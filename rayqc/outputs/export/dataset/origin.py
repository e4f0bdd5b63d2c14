"""A source dataset, with the parts of its metadata that an audit does not keep."""

import re
from functools import cached_property
from typing import Any

from rayqc.datasets.lerobot.features import INFO, MODALITY
from rayqc.datasets.lerobot.metadata import Metadata
from rayqc.datasets.lerobot.reader import STATISTICS
from rayqc.datasets.model import Feature, Source
from rayqc.datasets.values import mapping
from rayqc.storage.listing import FileInfo

Features = dict[str, dict[str, Any]]
"""As in info.json."""


class Origin:
    def __init__(self, source: Source, ignored_cameras: set[str]) -> None:
        self.source, self.dataset, self.name = source, source.dataset, source.dataset.name
        self.metadata = Metadata(source.root, source.files)
        self.ignored_cameras = ignored_cameras
        self.cameras: dict[str, Feature] = {
            camera.key: camera for camera in source.dataset.cameras if camera.key not in ignored_cameras
        }
        self.info, self.statistics, self.modality = (
            self.metadata.json(path) if path in source.files else {} for path in (INFO, STATISTICS, MODALITY)
        )
        self.features: Features = {key: mapping(each) for key, each in mapping(self.info.get("features")).items()}

    @cached_property
    def all_files(self) -> dict[str, FileInfo]:
        """Also those outside the folders that the audit reads."""
        return self.source.root.list_files()

    @property
    def task_columns(self) -> set[str]:
        """GR00T's modality.json lists the columns that hold task indices too."""
        listed = mapping(self.modality.get("annotation")).items()
        return {str(mapping(each).get("original_key") or f"annotation.{name}") for name, each in listed}

    def depth_coding(self, camera: str) -> dict[str, Any]:
        """The unit and range that give a depth camera's pixels their meaning."""
        details = mapping(self.features[camera].get("info"))
        return {
            name: details[name]
            for name in sorted(details)
            if re.search("depth_|shift|log", name) and "is_depth" not in name
        }
