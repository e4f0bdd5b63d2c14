"""Assigns a file's frames to an episode's rows."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rayqc.datasets.video.decoding import Timeline

NS_PER_S = 1_000_000_000
_LATEST_TICK = 1 << 60


class Window(NamedTuple):
    """An episode's frames: those from position `first` on, one array item each."""

    first: int
    frame_index: NDArray[np.int64]
    timestamp_ns: NDArray[np.int64]
    end_ns: NDArray[np.int64]
    follows_previous: NDArray[np.bool_]


def find_window(
    timeline: Timeline,
    time_base: Fraction,
    from_s: float,
    end_s: float | None,
    length: int | None,
    fps: float,
) -> Window:
    def tick(seconds: float) -> float:
        return min(max(seconds / time_base, -_LATEST_TICK), _LATEST_TICK)

    row_ticks = 1 / (fps * time_base)
    slack = min(row_ticks, timeline.step) / 2
    first = int(np.searchsorted(timeline.pts, int(np.ceil(tick(from_s) - slack))))
    last = len(timeline.pts) if end_s is None else np.searchsorted(timeline.pts, int(np.ceil(tick(end_s) - slack)))
    # Snapping the start to a tick undoes the rounding of its float form.
    ticks = timeline.pts[first:last] - round(tick(from_s))
    if not len(ticks):
        return Window(first, ticks, ticks, ticks, np.zeros(0, bool))

    steps = np.diff(ticks)
    if length is None or len(ticks) == length:
        frame_index = np.arange(len(ticks))
    else:
        rows_apart = np.maximum(1, np.floor(steps / row_ticks + 0.5)).astype(np.int64)
        frame_index = np.cumsum(np.r_[max(0, round(ticks[0] / row_ticks)), rows_apart])

    seconds, remainder = np.divmod(ticks * time_base.numerator, time_base.denominator)
    timestamp_ns = seconds * NS_PER_S + (remainder * NS_PER_S + time_base.denominator // 2) // time_base.denominator
    last_end = int(ticks[-1]) * time_base + 1 / Fraction(fps).limit_denominator(100_000)
    end_ns = np.r_[timestamp_ns[1:], min(round(last_end * NS_PER_S), _LATEST_TICK)]
    follows_previous = np.r_[False, (np.diff(frame_index) == 1) & (steps < 1.5 * timeline.step)]
    return Window(first, frame_index, timestamp_ns, end_ns, follows_previous)
