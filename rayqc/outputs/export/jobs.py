"""The two kinds of work that an exported dataset is written by."""

import json
from functools import partial
from pathlib import Path

from msgspec import Struct

from rayqc.datasets.model import Clip, Dataset, Feature, Source
from rayqc.extras.kinematics.settings import Pose
from rayqc.outputs.export.row_files import KeptEpisode, write_rows
from rayqc.outputs.export.video_files import write_clips
from rayqc.pipeline.jobs import write_receipt
from rayqc.pipeline.worker import Job
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location


class Turn(Struct):
    poses: list[Pose]
    degrees: list[float]


class ExportJob(Job):
    target: str
    dataset: Dataset
    files: dict[str, FileInfo]


class RowsJob(ExportJob):
    episodes: list[KeptEpisode]
    features_json: str
    """As in info.json, where a feature may hold anything."""
    task_places: dict[int, int]
    turn: Turn | None

    def perform(self, root: Location, output: Location) -> None:
        turn = None
        if self.turn:
            from rayqc.extras.kinematics.turning import turn_poses

            turn = partial(turn_poses, poses=self.turn.poses, turn_deg=self.turn.degrees)
        source, features = Source(self.dataset, root, self.files), json.loads(self.features_json)
        written = write_rows(Path(output.path(self.target)), source, self.episodes, features, self.task_places, turn)
        write_receipt(output, self, written)


class ClipsJob(ExportJob):
    camera: Feature
    clips: list[Clip]

    def perform(self, root: Location, output: Location) -> None:
        source = Source(self.dataset, root, self.files)
        write_receipt(output, self, write_clips(Path(output.path(self.target)), source, self.camera, self.clips))
