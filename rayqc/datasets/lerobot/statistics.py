"""Statistics in the form that LeRobot stores them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rayqc.datasets.model import Dataset
from rayqc.datasets.values import leaves, mapping, real

Statistics = dict[str, NDArray[np.float64]]

QUANTILES = {"q01": 0.01, "q10": 0.1, "q50": 0.5, "q90": 0.9, "q99": 0.99}

_USUAL_CHUNK, _LARGEST_CHUNK = 50, 1000


def of_values(values: NDArray[np.generic]) -> Statistics:
    """`values` has one row a frame. As in LeRobot, only the last axis stays. What is not finite is left out."""
    numbers = values.astype(np.float64, copy=False).reshape(-1, values.shape[-1] if values.ndim > 1 else 1)
    if (is_finite := np.isfinite(numbers)).all():
        mean, std = numbers.mean(0), numbers.std(0)
    else:
        given, numbers = np.ma.array(numbers, mask=~is_finite), np.where(is_finite, numbers, np.nan)
        mean, std = given.mean(0).filled(np.nan), given.std(0).filled(np.nan)
    low, high, *inner = quantiles(numbers, [0, 1, *QUANTILES.values()])
    return {"min": low, "max": high, "mean": mean, "std": std, "count": np.array([len(values)])} | dict(
        zip(QUANTILES, inner, strict=True)
    )


def quantiles(numbers: NDArray[np.float64], shares: Sequence[float]) -> NDArray[np.float64]:
    """Of each column, without its NaNs."""
    last = np.maximum((~np.isnan(numbers)).sum(0) - 1, 0)
    places, ordered = np.outer(shares, last), np.sort(numbers, axis=0)
    below, above = (np.take_along_axis(ordered, side(places).astype(int), 0) for side in (np.floor, np.ceil))
    return np.asarray(below + (above - below) * (places % 1))


def histogram_of(pictures: Sequence[NDArray[np.uint8]]) -> NDArray[np.float64]:
    """The share of each level in red, green and blue, of blue-green-red pictures."""
    pixels = np.concatenate([picture[::4, ::4, ::-1].reshape(-1, 3) for picture in pictures])
    return np.stack([np.bincount(channel, minlength=256) for channel in pixels.T]) / len(pixels)


def of_histogram(shares: NDArray[np.float64], frames: int) -> Statistics:
    """From 0 to 1. LeRobot counts all frames that the sampled ones stand for."""
    levels = np.arange(256) / 255
    mean = shares @ levels
    statistics = {
        "min": levels[(shares > 0).argmax(1)],
        "max": levels[255 - (shares[:, ::-1] > 0).argmax(1)],
        "mean": mean,
        "std": np.sqrt((shares * (levels - mean[:, None]) ** 2).sum(1)),
    } | {name: levels[(shares.cumsum(1) >= share).argmax(1)] for name, share in QUANTILES.items()}
    return {name: value.reshape(3, 1, 1) for name, value in statistics.items()} | {"count": np.array([frames])}


def combined(episodes: Sequence[Statistics]) -> Statistics:
    """Exact but for the quantiles, for which LeRobot 0.7 takes the episodes' outermost."""
    stacked = {name: np.ma.masked_invalid(np.stack([each[name] for each in episodes])) for name in episodes[0]}
    weights = stacked["count"][:, 0]
    mean = np.ma.average(stacked["mean"], 0, weights)
    variance = np.ma.average(stacked["std"] ** 2 + (stacked["mean"] - mean) ** 2, 0, weights)
    lows = {name: stacked[name].min(0) for name in ("min", "q01", "q10", "q50")}
    highs = {name: stacked[name].max(0) for name in ("q90", "q99", "max")}
    measures = lows | highs | {"mean": mean, "std": np.sqrt(variance)}
    return {name: np.ma.filled(value, np.nan) for name, value in measures.items()} | {
        "count": stacked["count"].data.sum(0)
    }


def relative_chunk_size(stored: dict[str, Any], dataset: Dataset) -> int | None:
    """LeRobot marks statistics of relative actions only by their count: the rows of all whole action chunks."""
    lengths = [episode.length or 0 for episode in dataset.episodes]
    stored_count = real(next(iter(leaves(mapping(stored.get("action")).get("count"))), None))
    if not stored_count or stored_count <= sum(lengths):
        return None
    distinct, times = np.unique(lengths, return_counts=True)
    # Episodes of one length fit two sizes, so LeRobot's default is tried first.
    sizes = (_USUAL_CHUNK, *range(2, _LARGEST_CHUNK))
    return next((size for size in sizes if size * (np.maximum(distinct - size + 1, 0) @ times) == stored_count), None)
