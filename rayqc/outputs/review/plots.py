"""A plot over an episode's rows: few enough points to draw, on a scale that shows the fault."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log10

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Values = NDArray[np.floating]
"""One for each row, with NaN where there is none."""
Span = tuple[int, int]

_OUTLYING_PERCENT = 2


class View(Struct, frozen=True):
    """The rows to plot, and into how many stretches a line is thinned."""

    start: int
    end: int
    stretches: int


class Line(Struct):
    name: str
    rows: list[int] | None
    """None if it has every row of the view."""
    values: list[float]


class Limit(Struct):
    name: str
    value: float


class Plot(Struct):
    title: str
    lines: list[Line]
    limits: list[Limit]
    low: float
    high: float
    is_root: bool
    """It is drawn by its square root, which keeps a threshold near 0 apart from the axis."""
    outliers: int
    """How many values lie off the scale."""


def plot(
    title: str,
    series: Mapping[str, Values],
    view: View,
    *,
    fault: Span | None = None,
    limits: Sequence[Limit] = (),
    is_root: bool = False,
    is_whole: bool = False,
) -> Plot | None:
    """None if there is nothing to draw. A few far rows are left off the scale, unless it `is_whole`."""
    shown = {name: values[view.start : view.end].astype(np.float64) for name, values in series.items()}
    if not len(every := _finite(list(shown.values()))):
        return None
    needed = [*([every.min(), every.max()] if is_whole else _bulk(every)), *(limit.value for limit in limits)]
    if fault:
        needed += _bulk(_finite([values[fault[0] : fault[1]] for values in series.values()]))
    low, high = min(needed), max(needed)
    # Only what would squeeze the rest into less than half of the height is left off the scale.
    near = every[(every >= low - (high - low) / 2) & (every <= high + (high - low) / 2)] if high > low else every
    low, high = float(near.min(initial=low)), float(near.max(initial=high))
    decimals = 3 + 2 * is_root - floor(log10(high - low or 1))
    lines = [_line(name, values.round(decimals), view) for name, values in shown.items()]
    return Plot(title, lines, list(limits), low, high, is_root, len(every) - len(near))


def _finite(series: Sequence[Values]) -> Values:
    values = np.concatenate([np.zeros(0), *series])
    return values[np.isfinite(values)]


def _bulk(values: Values) -> list[float]:
    shares = [_OUTLYING_PERCENT, 100 - _OUTLYING_PERCENT]
    return np.percentile(values, shares, method="nearest").tolist() if len(values) else []


def _line(name: str, values: Values, view: View) -> Line:
    """Each stretch keeps its lowest and its highest row. Either alone would draw a level that is not in the data."""
    size = ceil(len(values) / view.stretches)
    if size <= 2:
        return Line(name, None, values.tolist())
    stretches = np.pad(values, (0, -len(values) % size), constant_values=np.nan).reshape(-1, size)
    lowest = np.where(np.isnan(stretches), np.inf, stretches).argmin(1)
    highest = np.where(np.isnan(stretches), -np.inf, stretches).argmax(1)
    rows = np.unique(np.array([lowest, highest]) + size * np.arange(len(stretches)))
    return Line(name, (view.start + rows).tolist(), values[rows].tolist())
