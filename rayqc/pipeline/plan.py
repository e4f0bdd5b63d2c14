"""Turns a dataset into records, and records into batches."""

from collections.abc import Iterable
from itertools import groupby
from math import sqrt

from msgspec import Struct

from rayqc.datasets.model import Source
from rayqc.lake.store import partition
from rayqc.lake.tables import TABLES
from rayqc.measure.table import ClipRecord, Record, RowsRecord
from rayqc.storage.location import Location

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


def group_records(source: Source, records: Iterable[Record], rows_root: Location) -> list[Batch]:
    """One batch for each folder of the lake that the records go to."""

    def folder_of(record: Record) -> tuple[str, str | None]:
        is_by_camera = "camera" in TABLES[record.table].partitions
        return record.table, record.clip.camera if is_by_camera and isinstance(record, ClipRecord) else None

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
