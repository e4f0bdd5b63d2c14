"""Reads a clip's packet sizes from its file's index, and measures the frames that they point to."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
from numpy.lib.stride_tricks import sliding_window_view

from rayqc.datasets.video.clips import window_of
from rayqc.datasets.video.decoding import Video
from rayqc.datasets.video.window import Window
from rayqc.measure import segments
from rayqc.measure.frames.measurer import frame_columns
from rayqc.measure.frames.meter import FrameMeter, shared_meter
from rayqc.measure.frames.signature import Signature
from rayqc.measure.frames.table import MEASURED_COLUMNS, FrameRecord
from rayqc.measure.screens import sampling
from rayqc.measure.screens.table import ScreenRow
from rayqc.measure.settings import Levels
from rayqc.measure.signals.table import Mark
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import arrow_schema

_MARKS, _MARK_FRAMES = 48, 8
# Powers of an odd number, which wrap around as they overflow.
_MARK_WEIGHTS = np.cumprod(np.full(_MARK_FRAMES, 0x2545F4914F6CDD1D, np.int64))


class ScreenMeasurer:
    def __init__(self, file: FileReader, record: FrameRecord, meters: dict[Levels, FrameMeter]) -> None:
        self._video = Video(file)
        self._meter = shared_meter(meters, record.levels)

    def close(self) -> None:
        self._video.close()

    def measure(self, record: FrameRecord, report: Callable[[int], None]) -> tuple[pa.Table, None]:
        """Damage leaves no rows. The clip is then decoded in full, which finds all of it."""
        columns = self._screen(record, window_of(self._video, record.clip))
        report(round(record.frames))
        schema = arrow_schema(ScreenRow)
        return segments.table(schema, len(columns["frame_index"]), columns) if columns else schema.empty_table(), None

    def _screen(self, record: FrameRecord, window: Window) -> dict[str, np.ndarray] | None:
        timeline, frames = self._video.timeline, len(window.frame_index[: record.clip.length])
        keyframes = np.array(timeline.keyframes_in(window.first, window.first + frames), np.int64) - window.first
        is_whole = timeline.stored_frames >= window.first + frames >= window.first + (record.clip.length or 0)
        if timeline.packets is None or not is_whole or not sampling.are_telling(keyframes, frames, record.clip.fps):
            return None
        sizes = timeline.packets[window.first : window.first + frames, 1]
        motion = sampling.motion_of(sizes.clip(1), keyframes)
        stretches = sampling.stretches_to_sample(sizes.clip(1), keyframes, motion, record.clip.fps)

        rows = np.array([row for start, end in stretches for row in range(start, end)], np.int64)
        values = np.zeros((1 + len(rows), len(MEASURED_COLUMNS)))
        signature, measured = Signature(0, 0), 0
        for start, end in stretches:
            self._video.expect(window.first + start, window.first + end, more_follow=True)
            for position, frame in self._video.frames(window.first + start, window.first + end):
                row, measured = position - window.first, measured + 1
                self._meter.measure(frame, row > start and window.follows_previous[row], values[measured])
                if row == start or measured == len(rows):
                    signature.add(frame, self._meter.blocks)
        if not measured or measured < len(rows):
            return None
        columns = frame_columns(record, window, rows, values[1:], values[:-1], signature)
        of_clip = {"packet_bytes": sizes, "packet_motion": motion, "packet_marks": _marks(sizes)}
        return columns | {name: segments.on_rows(measured, {0: items}) for name, items in of_clip.items()}


def _marks(sizes: np.ndarray) -> pa.Array:
    runs = sliding_window_view(np.pad(sizes, (0, _MARK_FRAMES), "edge"), _MARK_FRAMES)
    # A blank or still picture has the same sizes in any take.
    rows = np.flatnonzero(np.count_nonzero(np.diff(np.sort(runs)), axis=1) >= _MARK_FRAMES // 2)
    hashes = (runs[rows] @ _MARK_WEIGHTS) >> 16 & 0xFFFFFFFFFFFF
    kept = hashes.argsort()[:_MARKS]
    return pa.StructArray.from_arrays([hashes[kept], rows[kept]], Mark.__struct_fields__)
