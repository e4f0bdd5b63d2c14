"""Puts recorded rows on the even time grid that LeRobot assumes, without changing how long a motion takes."""

import numpy as np
from numpy.typing import NDArray

_MAX_DISTORTION = 0.02
# Interpolating over more than this would invent motion.
_LONG_GAP_S = 0.5
# Further from 1 / fps than this, the timestamps are in another unit or from no clock.
_MAX_RATE_FACTOR = 8


def true_times(stored: NDArray[np.float64], fps: float) -> NDArray[np.float64] | None:
    """Seconds since the first row, strictly rising. None if the timestamps tell nothing."""
    with np.errstate(invalid="ignore"):
        steps = np.diff(stored)
    is_finite = np.isfinite(steps)
    usual = float(np.median(steps[is_finite])) if is_finite.any() else 0
    if not 1 / _MAX_RATE_FACTOR <= usual * fps <= _MAX_RATE_FACTOR:
        return None
    # One wrong timestamp spoils the steps on both its sides.
    is_wrong = np.convolve(~(is_finite & (steps > 0)), np.ones(3))[1:-1] > 0
    return np.r_[0, np.cumsum(np.where(is_wrong, usual, steps))]


def long_gaps(times: NDArray[np.float64], fps: float) -> NDArray[np.int64]:
    """The rows that follow one."""
    steps = np.diff(times)
    return np.flatnonzero(steps > _LONG_GAP_S + max(float(np.median(steps)), 1 / fps)) + 1


def grid_positions(times: NDArray[np.float64], fps: float) -> list[float] | None:
    """Where each new row lies among the recorded ones. None if numbering those evenly distorts time too little."""
    if len(times) < 2:
        return None
    steps, rows = np.diff(times), np.arange(len(times))
    # A gap that was not cut at is closed up.
    steps[long_gaps(times, fps) - 1] = 1 / fps
    elapsed = np.r_[0, np.cumsum(steps)]
    if np.abs(elapsed - rows / fps).max() <= max(_MAX_DISTORTION * elapsed[-1], 0.5 / fps):
        return None
    count = max(1, round(elapsed[-1] * fps))
    # The last row stays the last, with its reward or its end flag.
    return [*np.interp(np.arange(count) / fps, elapsed, rows).round(4).tolist(), len(times) - 1.0]
