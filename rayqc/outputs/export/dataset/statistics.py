"""The statistics of a whole export. Policies normalise by their quantiles, so those are the rows' own."""

import logging
import re
from collections.abc import Mapping, Sequence
from math import ceil, prod
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rayqc.datasets.lerobot.statistics import QUANTILES, Statistics, combined, of_values, quantiles, relative_chunk_size
from rayqc.datasets.values import leaves, mapping, real
from rayqc.judging.session import Session
from rayqc.outputs.export.dataset.origin import Origin

ACTION, STATE = "action", "observation.state"

# Up to these, every value of a feature is kept for its quantiles.
_SAMPLE_VALUES = 1 << 20
_SAMPLE_ROWS = (1 << 12, 1 << 17)
_GOLDEN_RATIO = (5**0.5 - 1) / 2

_log = logging.getLogger("rayqc")


class Summary(NamedTuple):
    statistics: Statistics
    sample: NDArray[np.float64]


class RelativeActions(Struct):
    chunk_size: int
    dimensions: list[int]
    """Those that are relative to the state. A gripper usually is not."""


def summarise(numbers: NDArray[np.float64], total_rows: int, episode_index: int) -> Summary:
    """The sample is every nth of each dimension's sorted values, so the samples of all episodes can be pooled."""
    numbers = numbers.reshape(len(numbers), *(numbers.shape[1:] or (1,)))
    width = numbers.shape[-1]
    stride = ceil(total_rows * prod(numbers.shape[1:-1]) / np.clip(_SAMPLE_VALUES // width, *_SAMPLE_ROWS))
    # Starting each episode at another place keeps the tails from being missed, or taken, every time.
    first = int(stride * (episode_index * _GOLDEN_RATIO % 1))
    ordered = np.sort(np.where(np.isfinite(numbers), numbers, np.nan).reshape(-1, width), axis=0)
    return Summary(of_values(numbers), ordered[first::stride].copy())


def pooled(summaries: Sequence[Summary], stored: Any) -> Statistics:
    """With any further quantiles that `stored`, the source's statistics of the feature, has."""
    shares = QUANTILES | {name: int(name[1:]) / 100 for name in mapping(stored) if re.fullmatch(r"q\d\d", name)}
    values = quantiles(np.concatenate([summary.sample for summary in summaries]), list(shares.values()))
    return combined([summary.statistics for summary in summaries]) | dict(zip(shares, values, strict=True))


def relative_actions(session: Session, origin: Origin, longest_episode: int) -> RelativeActions | None:
    """How the source's statistics of relative actions were made, if it has those."""
    chunk_size = relative_chunk_size(origin.statistics, origin.dataset)
    if chunk_size is None:
        return None
    if chunk_size > longest_episode:
        _log.warning("No episode fills a chunk of %d relative actions, so shorter ones are counted.", chunk_size)
    rows = session.rows(
        "select min(min) as min, max(max) as max from dimension_summaries where dataset = ? and feature = ? "
        "group by dimension order by dimension",
        [origin.name, ACTION],
    )
    stored = [[real(value) for value in leaves(origin.statistics[ACTION].get(name))] for name in ("min", "max")]
    absolute = np.array([[row[name] for row in rows] for name in ("min", "max")], np.float64)
    if any(len(each) != len(rows) for each in stored):
        return None
    is_absolute = np.isclose(np.array(stored, np.float64), absolute, rtol=1e-6, atol=0).all(0)
    return RelativeActions(min(chunk_size, longest_episode), np.flatnonzero(~is_absolute).tolist())


def relative_chunks(columns: Mapping[str, NDArray[np.float64]], relative: RelativeActions) -> NDArray[np.float64]:
    """The actions of every whole chunk, less the state at its start."""
    chunks = sliding_window_view(columns[ACTION], relative.chunk_size, axis=0).transpose(0, 2, 1).copy()
    chunks[:, :, relative.dimensions] -= columns[STATE][: len(chunks), None, relative.dimensions]
    return np.asarray(chunks.reshape(-1, chunks.shape[-1]))


def with_stored(computed: Mapping[str, Statistics], origin: Origin, *, is_same_data: bool) -> dict[str, Any]:
    """Adds what cannot be worked out here: depth, which is in the sensor's units, and entries of the user's own."""
    stored = {key: each for key, each in origin.statistics.items() if key not in origin.ignored_cameras}
    taken = [key for key in stored if key not in computed]
    taken += [f"{key}/{name}" for key in computed for name in mapping(stored.get(key)) if name not in computed[key]]
    if taken and not is_same_data:
        _log.warning("These statistics are copied from %s, not computed again: %s.", origin.name, ", ".join(taken))
    return stored | {key: mapping(stored.get(key)) | each for key, each in computed.items()}
