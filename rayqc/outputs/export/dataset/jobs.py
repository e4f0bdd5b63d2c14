"""The two kinds of work that an exported dataset is written by, and how the pieces are dealt out to them."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil
from pathlib import Path

import pyarrow as pa
from msgspec.structs import replace

from rayqc.datasets.model import Clip, Dataset, Episode, Feature, Source
from rayqc.errors import RayqcError
from rayqc.measure.table import key_of
from rayqc.outputs.export.dataset.columns import Columns
from rayqc.outputs.export.dataset.pieces import Piece
from rayqc.outputs.export.dataset.plan import Plan
from rayqc.outputs.export.dataset.row_files import Conversion, PieceTask, RowWriter
from rayqc.outputs.export.dataset.video_files import write_clips
from rayqc.pipeline.jobs import write_receipt
from rayqc.pipeline.worker import Job
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location

_DATA_FILE_BYTES = 100e6
_VIDEO_FILE_BYTES = 200e6
# Past 1,024 s, LeRobot up to 0.6.1 loses frames to float32 rounding.
_VIDEO_FILE_S = 1000
# The frames that picture statistics come from. Decoding them is most of the work of a copy.
_SAMPLES_A_CAMERA, _MOST_SAMPLES_A_CLIP = 150, 12
_SECONDS_PER_BYTE = 1e-8


class ExportJob(Job):
    dataset: Dataset
    files: dict[str, FileInfo]
    pieces: list[Piece]


class RowsJob(ExportJob):
    number: int
    tasks: list[PieceTask]
    features_json: str
    """As in info.json, where a feature may hold anything."""
    types_hex: str
    conversion: Conversion

    def perform(self, root: Location, output: Location) -> None:
        types = pa.ipc.read_schema(pa.py_buffer(bytes.fromhex(self.types_hex)))
        columns = Columns(json.loads(self.features_json), types)
        writer = RowWriter(Source(self.dataset, root, self.files), columns, self.conversion)
        write_receipt(output, self, writer.write(Path(output.path()), self.number, self.pieces, self.tasks))


class ClipsJob(ExportJob):
    stem: str
    camera: Feature
    clips: list[Clip]
    samples: int

    def perform(self, root: Location, output: Location) -> None:
        source, stem = Source(self.dataset, root, self.files), Path(output.path(self.stem))
        write_receipt(output, self, write_clips(stem, source, self.camera, self.clips, self.pieces, self.samples))


def row_jobs(plan: Plan) -> Iterator[RowsJob]:
    """One for each data file."""

    def size(piece: Piece) -> float:
        whole = plan.origins[piece.dataset].source.files[piece.path].size
        return whole * piece.length / (plan.rows_in_file[piece.dataset, piece.path] or 1)

    features, types = json.dumps(plan.columns.features), plan.columns.types.serialize().to_pybytes().hex()
    for number, group in enumerate(_filled(plan.pieces, lambda piece: size(piece) / _DATA_FILE_BYTES)):
        job = _job(plan, f"rows-{number}", group, {piece.path for piece in group}, 5 * sum(map(size, group)))
        tasks = [PieceTask(plan.tasks.fallbacks.get(p.key, 0), plan.tasks.corrections.get(p.key)) for p in group]
        yield RowsJob(*job, number, tasks, features, types, plan.conversions[group[0].dataset])


def clip_jobs(plan: Plan) -> Iterator[ClipsJob]:
    clips: dict[tuple[str, int, str], Clip] = {}
    frames_in_file = Counter[tuple[str, str | None]]()
    for name, origin in plan.origins.items():
        for clip in origin.dataset.clips:
            clips[name, clip.episode_index, clip.camera] = clip
            frames_in_file[name, clip.path] += clip.length or 0

    def clip_of(piece: Piece, camera: str) -> Clip:
        clip = clips.get((*piece.key, piece.edits.recorded_as(camera)))
        if clip is None or clip.path not in plan.origins[piece.dataset].source.files:
            raise RayqcError(
                f"The video of {camera} in episode {piece.source_episode} of {piece.dataset} is absent. Exclude it."
            )
        return replace(clip, length=piece.source_length)

    def size(piece: Piece, camera: str) -> float:
        path = clip_of(piece, camera).path or ""
        whole = plan.origins[piece.dataset].source.files[path].size
        return whole * piece.length / (frames_in_file[piece.dataset, path] or 1)

    def share(piece: Piece, camera: str) -> float:
        return max(size(piece, camera) / _VIDEO_FILE_BYTES, piece.length / plan.first.dataset.fps / _VIDEO_FILE_S)

    samples = min(_MOST_SAMPLES_A_CLIP, ceil(_SAMPLES_A_CAMERA / len(plan.pieces)))
    for place, (key, camera) in enumerate(plan.first.cameras.items()):
        for number, group in enumerate(_filled(plan.pieces, partial(share, camera=key))):
            stem, own = f"{place}-{number}", [clip_of(piece, key) for piece in group]
            job = _job(plan, stem, group, {clip.path or "" for clip in own}, sum(size(piece, key) for piece in group))
            yield ClipsJob(*job, stem, camera, own, samples)


def _job(
    plan: Plan, name: str, pieces: list[Piece], paths: set[str], size: float
) -> tuple[str, int, str, FileInfo, float, Dataset, dict[str, FileInfo], list[Piece]]:
    """The fields of an `ExportJob`. It has only what it needs of the source, which keeps it small."""
    source = plan.origins[pieces[0].dataset].source
    episodes = [Episode(piece.source_episode, piece.source_length, data_path=piece.path) for piece in pieces]
    dataset = replace(source.dataset, episodes=episodes, clips=[], tasks=[], problems=[], statistics=[])
    files = {path: source.files[path] for path in paths}
    return "export", key_of(name), min(files), files[min(files)], size * _SECONDS_PER_BYTE, dataset, files, pieces


def _filled(pieces: Sequence[Piece], share: Callable[[Piece], float]) -> Iterator[list[Piece]]:
    """Runs of one source's pieces whose shares of a file add up to at most one."""
    group: list[Piece] = []
    total = 0.0
    for piece in pieces:
        own = share(piece)
        if group and (total + own > 1 or piece.dataset != group[0].dataset):
            yield group
            group, total = [], 0.0
        group.append(piece)
        total += own
    yield group
