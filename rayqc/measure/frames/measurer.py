"""Decodes and measures the frames of a record."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from rayqc.datasets.video.clips import open_pictures, window_of
from rayqc.datasets.video.decoding import Timeline
from rayqc.datasets.video.window import Window
from rayqc.measure import segments
from rayqc.measure.frames.meter import HISTORY, FrameMeter, shared_meter
from rayqc.measure.frames.signature import Signature
from rayqc.measure.frames.table import MEASURED_COLUMNS, FrameRecord, FrameRow
from rayqc.measure.settings import Levels
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import arrow_schema

_FRAMES_PER_REPORT = 32
# Keeps a ratio finite when a frame is flat.
_LEAST_DETAIL = 0.01


class FrameMeasurer:
    """Measures the records of one file and camera. Adjoining records decode on with no seek."""

    def __init__(self, file: FileReader, record: FrameRecord, meters: dict[Levels, FrameMeter]) -> None:
        self._pictures = open_pictures(file, record.clip)
        self._meter = shared_meter(meters, record.levels)
        self._window: tuple[int, Window] | None = None
        self._measured_until: tuple[int, int] | None = None
        self._last_position = -2
        self._last_values = np.zeros(len(MEASURED_COLUMNS))

    def close(self) -> None:
        self._pictures.close()

    def measure(self, record: FrameRecord, report: Callable[[int], None]) -> tuple[pa.Table, str | None]:
        """The record's rows, and the first damage that was met in them."""
        window = self._window_of(record)
        start, end = (
            _cut(self._pictures.timeline, window, piece / record.pieces) for piece in (record.piece, record.piece + 1)
        )
        lead_in = start
        if start < end and self._measured_until != (record.clip_id, start):
            lead_in, self._last_position = max(window.first, start - HISTORY), -2
        self._measured_until = None

        # The first row is for the frame before the range.
        values = np.empty((1 + end - lead_in, len(MEASURED_COLUMNS)))
        values[0] = self._last_values
        is_measured = np.zeros(end - lead_in, bool)
        follows_previous = window.follows_previous[lead_in - window.first : end - window.first].tolist()
        decoded, signature = 0, Signature(start, end)
        for position, frame in self._pictures.frames(lead_in, end):
            row = position - lead_in
            self._meter.measure(frame, follows_previous[row] and position == self._last_position + 1, values[1 + row])
            is_measured[row], self._last_position = True, position
            if position in signature.positions:
                signature.add(frame, self._meter.blocks)
            decoded += position >= start
            if decoded == _FRAMES_PER_REPORT:
                report(decoded)
                decoded = 0
        report(decoded)
        if start < end:
            self._measured_until, self._last_values = (record.clip_id, end), values[-1]

        is_measured[: start - lead_in] = False
        in_window = np.flatnonzero(is_measured) + (lead_in - window.first)
        damage = self._pictures.damage
        first_damaged = min((position for position in damage if start <= position < end), default=None)
        columns = frame_columns(record, window, in_window, values[1:][is_measured], values[:-1][is_measured], signature)
        rows = segments.table(arrow_schema(FrameRow), len(in_window), columns)
        return rows, None if first_damaged is None else damage[first_damaged]

    def _window_of(self, record: FrameRecord) -> Window:
        if self._window is None or self._window[0] != record.clip_id:
            self._window = (record.clip_id, window_of(self._pictures, record.clip))
        return self._window[1]


def _cut(timeline: Timeline, window: Window, share: float) -> int:
    """Where a window is split: just after a keyframe, so that the next piece's lead-in is its history alone."""
    end = window.first + len(window.frame_index)
    if share >= 1:
        return end
    keyframe = timeline.keyframe_before(window.first + int(share * len(window.frame_index)))
    return min(keyframe + HISTORY, end) if keyframe > window.first else window.first


def frame_columns(
    record: FrameRecord,
    window: Window,
    in_window: np.ndarray,
    values: np.ndarray,
    values_before: np.ndarray,
    signature: Signature,
) -> dict[str, Any]:
    frame_index = window.frame_index[in_window]
    length = record.clip.length
    columns = {
        "record_key": record.key,
        "clip_id": record.clip_id,
        "episode_index": record.clip.episode_index,
        "video_path": record.path,
        "frame_index": frame_index,
        "timestamp_ns": window.timestamp_ns[in_window],
        "frame_end_ns": window.end_ns[in_window],
        "is_surplus": frame_index >= (np.inf if length is None else length),
    }
    now, before = (dict(zip(MEASURED_COLUMNS, rows.T, strict=True)) for rows in (values, values_before))
    with np.errstate(all="ignore"):
        steps = {
            "gray_step": now["mean_gray"] - before["mean_gray"],
            "lap_var_ratio": (now["lap_var"] + _LEAST_DETAIL) / (before["lap_var"] + _LEAST_DETAIL),
        }
    steps = {name: np.ma.masked_array(column, np.isnan(now["mad"])) for name, column in steps.items()}
    return columns | now | steps | signature.columns(len(values))
