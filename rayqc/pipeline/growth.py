"""Keeps the measurements of earlier takes when a recorder rewrites the file that they share with a new one."""

from collections import defaultdict
from contextlib import closing, suppress
from hashlib import blake2b
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rayqc.datasets.model import Source
from rayqc.datasets.video.clips import Pictures, open_clip, window_of
from rayqc.errors import BadFileError, StorageError
from rayqc.lake.parts import Footer, write_part
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.store import reading_again
from rayqc.measure.frames.table import TABLE, FrameRecord
from rayqc.pipeline.audit import Plan
from rayqc.storage.location import Location


class _Seen(NamedTuple):
    signature: bytes
    """Of its frames' sizes and times, which appending to the file leaves alone."""
    frames: int
    pieces: list[FrameRecord]


class Growth:
    def __init__(self, lake: Location) -> None:
        self._lake = lake
        self._seen: dict[tuple[int, str], _Seen] = {}

    def carry_over(self, plan: Plan) -> None:
        """Stores what the last plan measured under this plan's keys, wherever the frames are the same."""
        earlier, self._seen = self._seen, {}
        records = (record for record in plan.records if isinstance(record, FrameRecord))
        for _, in_file in groupby(records, lambda record: (record.path, record.clip.camera)):
            clips = [list(pieces) for _, pieces in groupby(in_file, lambda record: record.clip_id)]
            known = {place: earlier[place] for pieces in clips if (place := _place(pieces)) in earlier}
            is_unchanged = [seen.pieces[0].key for seen in known.values()] == [pieces[0].key for pieces in clips]
            self._seen |= known if is_unchanged else _look_into(plan.subject.source, clips)
        moved = [
            (before, now)
            for place, now in self._seen.items()
            if (before := earlier.get(place)) and before.signature == now.signature and before is not now
        ]
        if moved:
            reading_again(lambda: self._store_again(plan.name, moved))

    def _store_again(self, dataset: str, moved: list[tuple[_Seen, _Seen]]) -> None:
        snapshot, wanted = Snapshot(self._lake, dataset), {each.key for before, _ in moved for each in before.pieces}
        stored: dict[str, list[pa.Table]] = defaultdict(list)
        for part in snapshot.parts[TABLE.name]:
            if keys := (part.live_keys & wanted) - snapshot.errors.keys():
                rows = pq.ParquetFile(pa.BufferReader(self._lake.read(part.path))).read()
                stored[part.path.rpartition("/")[0]].append(rows.filter(pc.field("record_key").isin(keys)))
        for folder, tables in stored.items():
            rows, footer, renamed = pa.concat_tables(tables), Footer(TABLE.version, {}), []
            for before, now in moved:
                own = rows.filter(pc.field("clip_id") == before.pieces[0].clip_id)
                shift = now.pieces[0].key - before.pieces[0].key
                # A clip that was read while its file was being replaced may lack frames.
                if shift and len(own) == now.frames > 0:
                    for name in ("record_key", "clip_id"):
                        own = own.set_column(own.column_names.index(name), name, pc.add(own[name], shift))
                    renamed.append(own)
                    footer.keys.setdefault(now.pieces[0].path, []).extend(each.key for each in now.pieces)
            if renamed:
                write_part(self._lake, folder, renamed, footer)


def _place(pieces: list[FrameRecord]) -> tuple[int, str]:
    return pieces[0].clip.episode_index, pieces[0].clip.camera


def _look_into(source: Source, clips: list[list[FrameRecord]]) -> dict[tuple[int, str], _Seen]:
    with suppress(BadFileError, StorageError, OSError), closing(open_clip(source, clips[0][0].clip)) as pictures:
        # A video without an index tells nothing of its frames, short of reading them.
        if pictures.timeline.packets is not None or clips[0][0].path.endswith(".parquet"):
            return {_place(pieces): _seen(pictures, pieces) for pieces in clips}
    return {}


def _seen(pictures: Pictures, pieces: list[FrameRecord]) -> _Seen:
    first, window, packets = pieces[0], window_of(pictures, pieces[0].clip), pictures.timeline.packets
    frames = len(window.frame_index)
    signature = blake2b(repr((first.path, first.clip.length, len(pieces), first.levels, window.first)).encode())
    for values in window[1:]:
        signature.update(values.tobytes())
    signature.update(b"" if packets is None else packets[window.first : window.first + frames, 1].tobytes())
    return _Seen(signature.digest(), frames, pieces)
