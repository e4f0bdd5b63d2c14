"""Writes a dataset's catalog over the one before, without losing sight of what that had measured."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from rayqc.extras.configured import SubjectWithExtras
from rayqc.lake.catalog import CatalogRow, PlannedRecord, SourceFile, StandIn, read_columns, write_catalog
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.sources import catalogued_files, catalogued_source
from rayqc.lake.store import reading_again
from rayqc.measure.table import ClipRecord, Record
from rayqc.storage.location import Location
from rayqc.storage.tables import from_table


class Succession(NamedTuple):
    changed_paths: set[str]
    renewals: set[int]
    """The records that replace a stored one of an unchanged file, and decode nothing. Every run takes them."""


def catalog(lake: Location, subject: SubjectWithExtras, measured_with: str, records: Sequence[Record]) -> Succession:
    source, name = subject.source, subject.source.dataset.name
    data_files = set(source.data_files)
    files = [
        SourceFile(path, info.size, info.version, path in data_files, info.ending)
        for path, info in source.files.items()
    ]
    changed = {
        file.path
        for file in catalogued_files(lake, name)
        if (now := source.files.get(file.path)) and (now.size, now.version) != (file.size, file.version)
    }
    planned = list(map(_planned, records))
    replaced = reading_again(partial(_replaced, lake, name, {record.key for record in records}))
    replaced = [record for record in replaced if record.path not in changed]
    stand_ins = _stand_ins(lake, subject, planned, replaced)
    row = CatalogRow(
        source.dataset, subject.contract, subject.extras, measured_with, planned, stand_ins, source.root.url, files
    )
    write_catalog(lake, row)
    renewed = {(record.table_name, record.path) for record in replaced if record.camera is None}
    return Succession(changed, {record.key for record in records if (record.table, record.path) in renewed})


def _planned(record: Record) -> PlannedRecord:
    if not isinstance(record, ClipRecord):
        return PlannedRecord(record.key, record.table, record.path)
    clip_id = getattr(record, "clip_id", None)
    return PlannedRecord(record.key, record.table, record.path, clip_id, record.clip.episode_index, record.clip.camera)


def _replaced(lake: Location, name: str, keys: set[int]) -> list[PlannedRecord]:
    """The stored records that count now, and are not among `keys`."""
    snapshot = Snapshot(lake, name)
    dropped = {key for parts in snapshot.parts.values() for part in parts for key in part.live_keys}
    dropped -= keys | snapshot.screens
    if not dropped:
        return []
    listed = read_columns(lake, snapshot.catalogs[name].path, ["records"])["records"].chunk(0).values
    records = {record.record_key: record for record in from_table(PlannedRecord, listed)}
    for clip in snapshot.stand_ins:
        place = records[clip.keys[0]]
        records |= {key: replace(place, record_key=key, clip_id=clip.earlier_clip_id) for key in clip.earlier_keys}
    # A clip's missing pieces come too, so that a part of it is never taken for the whole.
    clips = {records[key].clip_id for key in dropped} - {None}
    return [record for key, record in records.items() if key in dropped or record.clip_id in clips]


def _stand_ins(
    lake: Location, subject: SubjectWithExtras, planned: list[PlannedRecord], replaced: list[PlannedRecord]
) -> list[StandIn]:
    """For the clips that are the same frames of the same file as before."""
    if not (earlier := _by_clip(replaced)):
        return []
    dataset, present = subject.source.dataset, _by_clip(planned)
    before = {(clip.episode_index, clip.camera): clip for clip in catalogued_source(lake, dataset.name).dataset.clips}
    return [
        StandIn(*present[place], *earlier[place])
        for clip in dataset.clips
        if (place := (clip.episode_index, clip.camera)) in earlier and place in present and before.get(place) == clip
    ]


def _by_clip(records: list[PlannedRecord]) -> dict[object, tuple[int, list[int]]]:
    """Each episode and camera's clip_id, with the keys of its pieces."""
    pieces: dict[int, list[int]] = defaultdict(list)
    clips: dict[object, tuple[int, list[int]]] = {}
    for record in records:
        if record.clip_id is not None:
            pieces[record.clip_id].append(record.record_key)
            clips[record.episode_index, record.camera] = record.clip_id, pieces[record.clip_id]
    return clips
