"""Loops over one episode's signals. They find candidates and sizes; what counts as a fault is left to SQL."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Series = NDArray[np.float32]

# Sums may be reordered, so that they vectorise. NaN keeps its meaning.
compiled = njit(nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "nsz"})
helper = njit(nogil=True, error_model="numpy", fastmath={"reassoc", "nsz"}, no_cpython_wrapper=True)

SHAPE_FIELDS = (
    "valid_rows",
    "low_row",
    "high_row",
    "changes",
    "travel",
    "largest_step",
    "still_rows",
    "wraps",
    "wrap_row",
)
EVENT_FIELDS = ("row", "end_row", "size", "kink", "context")
SPIKE, JUMP = 0, 1
EVENTS_KEPT = 3

_SAVITZKY_GOLAY = np.array([-36, 9, 44, 69, 84, 89, 84, 69, 44, 9, -36], np.float32) / np.float32(429)
# A candidate is at least this much rougher than the signal around it.
_STANDS_OUT = 1.5


@helper
def _is_wrap(before: float, after: float, low: float, high: float, is_angle: bool) -> bool:
    """Whether a step leaps from one end of a full turn to the other."""
    size = abs(after - before)
    for turn in (2 * np.pi, 360.0):
        fits = (low >= -0.501 * turn and high <= 0.501 * turn) or (low >= -0.001 * turn and high <= 1.001 * turn)
        if fits and size > 0.94 * turn:
            return True
    # In any other unit, a turn shows as a leap across the whole range between opposite values.
    return is_angle and size > 0.94 * (high - low) and abs(after + before) < 0.06 * size


@helper
def _join(raw: Series, is_angle: bool, joined: Series, shape: NDArray[np.float64]) -> None:
    """Makes a series continuous across wraps and masked rows, and fills in SHAPE_FIELDS."""
    low, high, valid, low_row, high_row = np.inf, -np.inf, 0, 0, 0
    for row in range(len(raw)):
        valid += raw[row] == raw[row]
        if raw[row] < low:
            low, low_row = raw[row], row
        if raw[row] > high:
            high, high_row = raw[row], row
    level, step, travel, largest = 0.0, 0.0, 0.0, 0.0
    changes = still = longest_still = wraps = wrap_row = 0
    joined[0] = 0
    for row in range(1, len(raw)):
        previous_step, step = step, np.float64(raw[row]) - raw[row - 1]
        still = still + 1 if step == 0 else 0
        longest_still = max(longest_still, still)
        if step != step:
            step = 0.0
        elif abs(step) > 0.9 * (high - low) and _is_wrap(raw[row - 1], raw[row], low, high, is_angle):
            step, wraps, wrap_row = previous_step, wraps + 1, wrap_row if wraps else row
        level += step
        joined[row] = level
        changes, travel, largest = changes + (step != 0), travel + abs(step), max(largest, abs(step))
    shape[0], shape[1], shape[2], shape[3], shape[4] = valid, low_row, high_row, changes, travel
    shape[5], shape[6], shape[7], shape[8] = largest, longest_still + 1, wraps, wrap_row


@helper
def _median_of_three(a: float, b: float, c: float) -> float:
    return max(min(a, b), min(max(a, b), c))


@helper
def _pad(series: Series, padded: Series) -> None:
    for row in range(len(series)):
        padded[row + 5] = series[row]
    for row in range(5):
        padded[row], padded[len(series) + 5 + row] = series[0], series[-1]


@helper
def _smooth(series: Series, median: Series, trend: Series, padded: Series) -> None:
    """Median filters of 3 and 5, then Savitzky-Golay of 11 and order 3, each repeating the edge value."""
    _pad(series, padded)
    for row in range(len(series)):
        median[row] = _median_of_three(padded[row + 4], padded[row + 5], padded[row + 6])
    _pad(median, padded)
    for row in range(len(series)):
        a, b, c, d = padded[row + 3], padded[row + 4], padded[row + 6], padded[row + 7]
        median[row] = _median_of_three(padded[row + 5], max(min(a, b), min(c, d)), min(max(a, b), max(c, d)))
    _pad(median, padded)
    for row in range(len(series)):
        total = np.float32(0)
        for tap in range(11):
            total += _SAVITZKY_GOLAY[tap] * padded[row + tap]
        trend[row] = total


@helper
def _keep(events: NDArray[np.float32], row: int, end_row: int, size: float, kink: float, context: float) -> None:
    """Replaces a neighbouring candidate, or else the smallest, if this one is larger."""
    place = 0
    for other in range(len(events)):
        if events[other, 2] != 0 and abs(events[other, 0] - row) <= 2:
            place = other
            break
        if abs(events[other, 2]) < abs(events[place, 2]):
            place = other
    if abs(size) > abs(events[place, 2]):
        events[place, 0], events[place, 1], events[place, 2], events[place, 3], events[place, 4] = (
            row,
            end_row,
            size,
            kink,
            context,
        )


@helper
def _step(series: Series, row: int) -> np.float32:
    return series[row] - series[row - 1] if 0 < row < len(series) else np.float32(0)


@helper
def _find_events(series: Series, trend: Series, reach: int, kinks: Series, events: NDArray[np.float32]) -> None:
    rows, low, high = len(series), np.float32(0), np.float32(0)
    for row in range(rows):
        low, high = min(low, series[row]), max(high, series[row])
    kinks[0] = kinks[rows - 1] = 0
    for row in range(1, rows - 1):
        kinks[row] = abs(series[row - 1] - 2 * series[row] + series[row + 1])
    for row in range(1, rows):
        kink = max(kinks[row], kinks[row - 1])
        if kink <= 0.01 * (high - low):
            continue
        context = np.float32(0)
        for other in range(max(0, row - reach - 2), min(rows, row + reach + 3)):
            if abs(other - row) > 2:
                context = max(context, kinks[other])
        if kink <= _STANDS_OUT * context:
            continue
        # Beyond the motion around it, a spike has a step out and a step back within two rows. A jump has one.
        drift = (_step(series, row - 3) + _step(series, row + 3)) / 2
        step = _step(series, row) - drift
        back = 0
        for offset in (-2, -1, 2, 1):
            if -(_step(series, row + offset) - drift) * step > 0.5 * step * step:
                back = offset
        if back > 0 and abs(series[row] - trend[row]) > 0.4 * abs(step):
            _keep(events[SPIKE], row, row + back, step, kink, context)
        elif back == 0 and abs(step) > 0.6 * kink:
            _keep(events[JUMP], row, row + 1, step, kink, context)


@compiled
def describe(
    raw: NDArray[np.float32],
    starts: NDArray[np.int64],
    is_angle: NDArray[np.bool_],
    reach: int,
    median: NDArray[np.float32],
    trend: NDArray[np.float32],
    shapes: NDArray[np.float64],
    events: NDArray[np.float32],
    scratch: NDArray[np.float32],
) -> None:
    """`raw`, `median` and `trend` are dimensions by rows; the last two count from each episode's first value.

    `shapes` and `events` go by episode, then dimension. `reach` is how many rows around an event are its context.
    """
    for episode in range(len(starts) - 1):
        start, end = starts[episode], starts[episode + 1]
        joined = scratch[0, : end - start]
        for dimension in range(len(raw)):
            _join(raw[dimension, start:end], is_angle[dimension], joined, shapes[episode, dimension])
            own_median, own_trend = median[dimension, start:end], trend[dimension, start:end]
            _smooth(joined, own_median, own_trend, scratch[1])
            _find_events(joined, own_trend, reach, scratch[1], events[episode, dimension])
