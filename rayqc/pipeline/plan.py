"""Turns a dataset into records, and records into batches."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from math import ceil, sqrt

from msgspec import Struct

from rayqc.contract.geometry import Extras
from rayqc.contract.model import Contract
from rayqc.datasets.model import Source
from rayqc.lake.catalog import CatalogRow, PlannedRecord, SourceFile
from rayqc.lake.store import partition
from rayqc.measure.records import ClipRecord, FrameRecord, Levels, Record, RowsRecord, SignalRecord, key_of
from rayqc.measure.schemas import TABLES
from rayqc.storage.location import Location

_USUAL_SIZE = (640, 480)
_SECONDS_PER_PIXEL = 1e-3 / (640 * 480)
_SECONDS_PER_FRAME = 5e-5
_SECONDS_PER_FILE = 5e-3
_SECONDS_PER_BYTE = 1e-8
# A long episode is split by its own size alone, so that keys never depend on the worker count.
_PIECE_S = 1.0

_SHORTEST_BATCH_S = 0.15
_LONGEST_BATCH_S = 60.0
# What handing out one batch takes the driver. Batches shorter than this for each worker would leave some idle.
_HAND_OUT_S = 0.0125


class Batch(Struct):
    """Records that one worker measures in a row and commits as one part."""

    dataset: str
    root: Location
    folder: str
    records: list[Record]

    @property
    def cost_s(self) -> float:
        return sum(record.cost_s for record in self.records)


def plan_records(source: Source, contract: Contract, levels: Levels) -> list[Record]:
    """Everything that there is to measure, with each file's records together and in time order."""
    return [*_table_records(source, contract), *_container_records(source), *_frame_records(source, levels)]


def file_key(source: Source, table: str, path: str, *parameters: object) -> int:
    return key_of(table, TABLES[table].version, source.dataset.name, path, source.files[path], *parameters)


def file_cost_s(source: Source, path: str) -> float:
    return _SECONDS_PER_FILE + min(source.files[path].size * _SECONDS_PER_BYTE, _LONGEST_BATCH_S)


def row_owners(source: Source) -> dict[str | None, int | None]:
    """For each data file, its episode if it has only one."""
    owners: dict[str | None, int | None] = {}
    for episode in source.dataset.episodes:
        owners[episode.data_path] = None if episode.data_path in owners else episode.episode_index
    return owners


def _table_records(source: Source, contract: Contract) -> Iterator[Record]:
    dataset, owners, cost_s = source.dataset, row_owners(source), partial(file_cost_s, source)
    for path in source.data_files:
        key = file_key(source, "rows", path, dataset.fps, owners.get(path))
        yield RowsRecord("rows", key, path, source.files[path], cost_s(path), dataset.fps, owners.get(path))
    # An action's kind, a unit and a name are only for SQL: changing one measures nothing again.
    shape = key_of(
        [
            (d.side, d.feature, d.index, d.role, d.is_angle, d.drives, d.arm, d.mask, d.source_column)
            for d in contract.dimensions
        ]
    )
    for path in source.data_files if contract.dimensions else []:
        key = file_key(source, "signals", path, dataset.fps, owners.get(path), shape)
        yield SignalRecord(
            "signals",
            key,
            path,
            source.files[path],
            2 * cost_s(path),
            dataset.fps,
            owners.get(path),
            contract.dimensions,
        )
    for path in source.episode_statistics_files:
        yield Record("statistics", file_key(source, "statistics", path), path, source.files[path], cost_s(path))


def _container_records(source: Source) -> Iterator[Record]:
    filmed = {camera.key for camera in source.dataset.cameras if camera.dtype == "video"}
    for path in sorted(
        {clip.path for clip in source.dataset.clips if clip.path and clip.is_present and clip.camera in filmed}
    ):
        yield Record("containers", file_key(source, "containers", path), path, source.files[path], _SECONDS_PER_FILE)


def _frame_records(source: Source, levels: Levels) -> Iterator[FrameRecord]:
    cameras = {camera.key: camera for camera in source.dataset.cameras}
    present = (clip for clip in source.dataset.clips if clip.is_present)
    for clip in sorted(present, key=lambda clip: (clip.camera, clip.path, clip.from_s, clip.episode_index)):
        assert clip.path is not None
        camera = cameras[clip.camera]
        pixels = min(abs((camera.width or _USUAL_SIZE[0]) * (camera.height or _USUAL_SIZE[1])), 8192 * 4320)
        file = source.files[clip.path]
        # No frame takes less than a byte, whatever the metadata claims.
        cost_s = min(clip.length or 0, file.size) * (pixels * _SECONDS_PER_PIXEL + _SECONDS_PER_FRAME)
        pieces = min(max(1, ceil(cost_s / _PIECE_S)), 10_000)
        window = (clip.episode_index, clip.camera, clip.from_s, clip.end_s, clip.length, clip.fps)
        clip_id = file_key(source, "frames", clip.path, window, pieces, levels)
        for piece in range(pieces):
            yield FrameRecord(
                "frames", clip_id + piece, clip.path, file, cost_s / pieces + _SECONDS_PER_FILE,
                clip, clip_id, piece, pieces, levels,
            )  # fmt: skip


def catalog_row(
    source: Source,
    contract: Contract,
    extras: Extras,
    measured_with: str,
    records: Iterable[Record],
    cameras: list[str],
) -> CatalogRow:
    planned = [
        PlannedRecord(
            record.key,
            record.table,
            record.path,
            record.clip_id if isinstance(record, FrameRecord) else None,
            record.clip.episode_index,
            record.clip.camera,
        )
        if isinstance(record, ClipRecord)
        else PlannedRecord(record.key, record.table, record.path)
        for record in records
    ]
    named = {clip.path for clip in source.dataset.clips} | {episode.data_path for episode in source.dataset.episodes}
    absent = sorted(path for path in named if path and path not in source.files)
    data_files = set(source.data_files)
    files = [SourceFile(path, info.size, info.version, path in data_files) for path, info in source.files.items()]
    return CatalogRow(source.dataset, contract, extras, measured_with, cameras, planned, absent, source.root.url, files)


def group_records(source: Source, records: Iterable[Record], rows_root: Location) -> list[Batch]:
    """One batch for each folder of the lake that the records go to."""

    def folder_of(record: Record) -> tuple[str, str | None]:
        return record.table, record.clip.camera if isinstance(record, FrameRecord) else None

    name = source.dataset.name
    return [
        Batch(
            name,
            rows_root if isinstance(listed[0], RowsRecord) else source.root,
            partition(table, dataset=name, **({} if camera is None else {"camera": camera})),
            listed,
        )
        for (table, camera), group in groupby(records, folder_of)
        if (listed := list(group))
    ]


def split_batches(groups: list[Batch], workers: int) -> list[Batch]:
    """Long batches first, for few seeks and few parts; ever shorter ones last, so that workers end together."""
    remaining_s = sum(group.cost_s for group in groups)
    # A batch is also the step of the progress bar, and what a killed worker loses.
    longest_s = min(max(remaining_s / 100, 3.0), _LONGEST_BATCH_S)
    useful_workers = min(workers, sqrt(remaining_s / _HAND_OUT_S))
    shortest_s = max(useful_workers * _HAND_OUT_S, _SHORTEST_BATCH_S)
    batches = []
    for group in groups:
        budget_s = 0.0
        for record in group.records:
            if budget_s <= 0:
                batches.append(Batch(group.dataset, group.root, group.folder, []))
                budget_s = min(max(remaining_s / (3 * workers), shortest_s), longest_s)
            batches[-1].records.append(record)
            budget_s -= record.cost_s
            remaining_s -= record.cost_s
    return batches


def split_by_file(batch: Batch) -> list[Batch]:
    by_file = groupby(batch.records, lambda record: record.path)
    return [Batch(batch.dataset, batch.root, batch.folder, list(records)) for _, records in by_file]
