"""What a video's container says, without decoding it."""

from contextlib import closing

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rayqc.datasets.video import Video
from rayqc.measure.records import Record
from rayqc.measure.schemas import ContainerRow, Run
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import to_table


def measure_container(file: FileReader, record: Record) -> pa.Table:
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
