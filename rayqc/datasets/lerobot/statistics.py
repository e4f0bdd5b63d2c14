"""Statistics in the form that LeRobot stores them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Statistics = dict[str, NDArray[np.float64]]

QUANTILES = {"q01": 0.01, "q10": 0.1, "q50": 0.5, "q90": 0.9, "q99": 0.99}


def of_values(values: NDArray[np.generic]) -> Statistics:
    """`values` has one row a frame."""
    numbers = values.astype(np.float64).reshape(len(values), *(values.shape[1:] or (1,)))
    return {
        "min": numbers.min(0),
        "max": numbers.max(0),
        "mean": numbers.mean(0),
        "std": numbers.std(0),
        "count": np.array([len(numbers)]),
    } | dict(zip(QUANTILES, np.quantile(numbers, list(QUANTILES.values()), axis=0), strict=True))


def of_pictures(pictures: Sequence[NDArray[np.uint8]]) -> Statistics:
    """Per red, green and blue, from 0 to 1, of blue-green-red pictures."""
    pixels = np.concatenate([picture[::4, ::4, ::-1].reshape(-1, 3) for picture in pictures])
    shares = np.stack([np.bincount(channel, minlength=256) for channel in pixels.T]) / len(pixels)
    levels = np.arange(256) / 255
    mean = shares @ levels
    statistics = {
        "min": pixels.min(0) / 255,
        "max": pixels.max(0) / 255,
        "mean": mean,
        "std": np.sqrt((shares * (levels - mean[:, None]) ** 2).sum(1)),
    } | {name: levels[(shares.cumsum(1) >= share).argmax(1)] for name, share in QUANTILES.items()}
    return {name: value.reshape(3, 1, 1) for name, value in statistics.items()} | {"count": np.array([len(pictures)])}


def combined(episodes: Sequence[Statistics]) -> Statistics:
    """Exact but for the quantiles, for which LeRobot 0.7 takes the episodes' outermost."""
    stacked = {name: np.stack([episode[name] for episode in episodes]) for name in episodes[0]}
    weights = stacked["count"][:, 0]
    mean = np.average(stacked["mean"], 0, weights)
    variance = np.average(stacked["std"] ** 2 + (stacked["mean"] - mean) ** 2, 0, weights)
    lows = {name: stacked[name].min(0) for name in ("min", "q01", "q10", "q50")}
    highs = {name: stacked[name].max(0) for name in ("q90", "q99", "max")}
    return lows | highs | {"mean": mean, "std": np.sqrt(variance), "count": stacked["count"].sum(0)}
