"""What a video's container says, without decoding it."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np
import pyarrow as pa
from msgspec import Struct
from numpy.typing import NDArray

from rayqc.measure.table import (
    SECONDS_PER_FILE,
    Record,
    Subject,
    Table,
)
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import to_table


class Run(Struct):
    """`count` evenly spaced values."""

    position: int
    first: int
    step: int
    count: int


class ContainerRow(Struct):
    record_key: int
    path: str
    size_bytes: int
    codec: str
    pixel_format: str | None
    width: int
    height: int
    tick_s: float
    average_fps: float | None
    base_fps: float | None
    """FFmpeg's guess at the rate of the grid that all frames lie on."""
    usual_step_s: float
    declared_frames: int | None
    declared_duration_s: float | None
    indexed_frames: int
    stored_frames: int
    pts: list[Run]
    keyframes: list[Run]


def measure_container(file: FileReader, record: Record) -> pa.Table:
    # Every query imports this module, and none needs PyAV.
    from rayqc.datasets.video.decoding import Video

    with closing(Video(file)) as video:
        timeline, stream, decoder = video.timeline, video.stream, video.stream.cctx
        row = ContainerRow(
            record_key=record.key,
            path=record.path,
            size_bytes=file.size,
            codec=decoder.codec.canonical_name,
            pixel_format=decoder.pix_fmt,
            width=decoder.width,
            height=decoder.height,
            tick_s=float(video.time_base),
            average_fps=float(stream.average_rate) if stream.average_rate else None,
            base_fps=float(stream.base_rate) if stream.base_rate else None,
            usual_step_s=timeline.step * float(video.time_base),
            declared_frames=stream.frames or None,
            declared_duration_s=video.declared_duration_s,
            indexed_frames=len(timeline.pts),
            stored_frames=timeline.stored_frames,
            pts=runs_of(timeline.pts),
            keyframes=runs_of(np.array(timeline.keyframes, np.int64)),
        )
    return to_table(ContainerRow, [row])


def runs_of(values: NDArray[np.int64]) -> list[Run]:
    """Ascending values as evenly spaced runs. A healthy file's timestamps are one run."""
    steps = np.diff(values)
    changes = np.r_[np.flatnonzero(np.diff(steps)) + 1, len(steps)]
    runs, start = [], 0
    while start < len(values):
        last = int(changes[min(np.searchsorted(changes, start, "right"), len(changes) - 1)])
        step = int(steps[start]) if last > start else 0
        runs.append(Run(start, int(values[start]), step, last - start + 1))
        start = last + 1
    return runs


def _plan(subject: Subject) -> Iterator[Record]:
    source = subject.source
    filmed = {camera.key for camera in source.dataset.cameras if camera.dtype == "video"}
    clips = (clip for clip in source.dataset.clips if clip.is_present and clip.camera in filmed)
    for path in sorted({clip.path for clip in clips if clip.path}):
        yield Record(TABLE.name, TABLE.key(source, path), path, source.files[path], SECONDS_PER_FILE)


TABLE = Table("containers", ContainerRow, 1, _plan, f"{__name__}:measure_container")
