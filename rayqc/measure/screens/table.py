"""The row and the records of the table `screens`."""

from collections.abc import Iterable

from rayqc.measure.frames.table import FrameRecord, FrameRow
from rayqc.measure.signals.table import Mark
from rayqc.measure.table import SECONDS_PER_FILE, Table
from rayqc.storage.tables import Float32

_USUAL_SHARE = 0.05


class ScreenRow(FrameRow):
    """A sampled frame. A clip that packet sizes can say nothing about has none."""

    packet_bytes: list[int] | None
    """The size of each of the clip's frames. It is on the first sample, as is:"""
    packet_motion: list[Float32] | None
    """Each frame's size as a share of the keyframes around it. A keyframe takes that of its neighbours."""
    packet_marks: list[Mark] | None
    """The smallest hashes of a few sizes in a row, which a copy of the file shares."""


def plan_screens(records: Iterable[FrameRecord]) -> list[FrameRecord]:
    """One for each clip of a video that has a piece among `records`."""
    return [
        FrameRecord(
            TABLE.name, each.clip_id - TABLE.version, each.path, each.file,
            _USUAL_SHARE * each.cost_s * each.pieces + SECONDS_PER_FILE, each.clip, each.clip_id, 0, 1, each.levels,
        )
        for each in {record.clip_id: record for record in records}.values()
        if not each.path.endswith(".parquet")
    ]  # fmt: skip


def screened_clip(key: int) -> int:
    """The clip_id of a record."""
    return key + TABLE.version


# No catalog lists these records, since a full audit needs none. One counts for as long as its clip does.
TABLE = Table(
    "screens",
    ScreenRow,
    1,
    lambda subject: (),
    "rayqc.measure.screens.measurer:ScreenMeasurer",
    partitions=("dataset", "camera"),
)
