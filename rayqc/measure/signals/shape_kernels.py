"""Loops over one episode's signals. They find candidates and sizes; what counts as a fault is left to SQL."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rayqc.datasets.signals.behaviour import FULL_TURNS, WRAP_SHARE
from rayqc.measure.compiling import cached

Series = NDArray[np.float32]

# Sums may be reordered, so that they vectorise. NaN keeps its meaning.
compiled = cached()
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
EVENT_FIELDS = ("episode", "id", "is_spike", "row", "end_row", "size", "kink", "context")

_SAVITZKY_GOLAY = np.array([-36, 9, 44, 69, 84, 89, 84, 69, 44, 9, -36], np.float32) / np.float32(429)


@helper
def _is_wrap(before: float, after: float, low: float, high: float, is_angle: bool) -> bool:
    """Whether a step leaps from one end of a full turn to the other."""
    size = abs(after - before)
    for turn in FULL_TURNS:
        fits = (low >= -0.501 * turn and high <= 0.501 * turn) or (low >= -0.001 * turn and high <= 1.001 * turn)
        if fits and size > WRAP_SHARE * turn:
            return True
    # In any other unit, a turn shows as a leap across the whole range between opposite values.
    return is_angle and size > 0.94 * (high - low) and abs(after + before) < 0.06 * size


@helper
def _step(series: Series, row: int) -> np.float32:
    return series[row] - series[row - 1] if 0 < row < len(series) else np.float32(0)


@helper
def _turns_back(series: Series, row: int) -> bool:
    """Whether a step is one half of a spike, and so no motion during a gap."""
    step = _step(series, row)
    return bool(min(_step(series, row - 1) * step, _step(series, row + 1) * step) < -0.5 * step * step)


@helper
def _join(raw: Series, paces: Series, is_angle: bool, joined: Series, shape: NDArray[np.float64]) -> None:
    """Makes a series continuous across wraps, gaps and masked rows, and fills in SHAPE_FIELDS."""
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
        elif paces[row] < 1 and not _turns_back(raw, row):
            step *= paces[row]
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
    if len(series) > 2:
        # Tukey's rule for the ends, which removes a wrong first row and keeps a slope.
        padded[4] = 3 * series[1] - 2 * series[2]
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
def put(items: NDArray[np.float64], place: int, values: tuple[float, ...]) -> None:
    """Past the end nothing is written. The caller counts on, and is run again with room for all."""
    if place < len(items):
        for field in range(len(values)):
            items[place, field] = values[field]


@helper
def _find_events(
    series: Series,
    median: Series,
    trend: Series,
    reach: int,
    least_contrast: float,
    least_share: float,
    kinks: Series,
    owner: tuple[float, float],
    events: NDArray[np.float64],
    count: int,
) -> int:
    """Adds to `events` from place `count` on, and returns the new count. `owner` is the episode and the dimension."""
    # The range is taken without the spikes, so that a wild one does not dwarf the others.
    rows, low, high = len(series), np.float32(0), np.float32(0)
    for row in range(rows):
        low, high = min(low, median[row]), max(high, median[row])
    last_row, last_size, was_spike = -3, 0.0, False
    kinks[0] = kinks[rows - 1] = 0
    for row in range(1, rows - 1):
        kinks[row] = abs(series[row - 1] - 2 * series[row] + series[row + 1])
    for row in range(1, rows):
        kink = max(kinks[row], kinks[row - 1])
        if kink <= least_share * (high - low):
            continue
        context = np.float32(0)
        for other in range(max(0, row - reach - 2), min(rows, row + reach + 3)):
            if abs(other - row) > 2:
                context = max(context, kinks[other])
        if kink <= least_contrast * context:
            continue
        # Beyond the motion around it, a spike has a step out and a step back within two rows. A jump has one.
        drift = (_step(series, row - 3) + _step(series, row + 3)) / 2
        step = _step(series, row) - drift
        back = 0
        for offset in (-2, -1, 2, 1):
            if -(_step(series, row + offset) - drift) * step > 0.5 * step * step:
                back = offset
        is_spike = back > 0 and abs(series[row] - trend[row]) > 0.4 * abs(step)
        if not is_spike and not (back == 0 and abs(step) > 0.6 * kink):
            continue
        if not is_spike:
            # A jump takes one row. A move that goes on in the rows beside it is motion, however brisk.
            for offset in (-2, -1, 1, 2):
                if 0 < row + offset < rows:
                    context = max(context, abs(_step(series, row + offset) - drift))
        # Neighbours of one kind are one event, the larger.
        if row - last_row <= 2 and is_spike == was_spike:
            if abs(step) <= last_size:
                continue
            count -= 1
        last_row, last_size, was_spike = row, abs(step), is_spike
        place = (np.float64(is_spike), np.float64(row), np.float64(row + max(back, 1)))
        put(events, count, owner + place + (np.float64(step), np.float64(kink), np.float64(context)))
        count += 1
    return count


@compiled
def describe(
    raw: NDArray[np.float32],
    starts: NDArray[np.int64],
    paces: NDArray[np.float32],
    is_angle: NDArray[np.bool_],
    is_smooth: NDArray[np.bool_],
    reach: int,
    least_contrast: float,
    least_share: float,
    median: NDArray[np.float32],
    trend: NDArray[np.float32],
    shapes: NDArray[np.float64],
    scratch: NDArray[np.float32],
    events: NDArray[np.float64],
) -> int:
    """`raw`, `median` and `trend` are dimensions by rows; the last two count from each episode's first value.

    `paces` scales each row's step to the usual time between rows. `shapes` goes by episode, then dimension.
    `reach` is how many rows around an event are its context. Returns how many events there are.
    """
    count = np.int64(0)
    for episode in range(len(starts) - 1):
        start, end = starts[episode], starts[episode + 1]
        joined = scratch[0, : end - start]
        for dimension in range(len(raw)):
            _join(raw[dimension, start:end], paces[start:end], is_angle[dimension], joined, shapes[episode, dimension])
            own_median, own_trend = median[dimension, start:end], trend[dimension, start:end]
            _smooth(joined, own_median, own_trend, scratch[1])
            if is_smooth[dimension]:
                owner = (np.float64(episode), np.float64(dimension))
                count = _find_events(
                    joined, own_median, own_trend, reach, least_contrast, least_share, scratch[1], owner, events, count
                )
    return int(count)
