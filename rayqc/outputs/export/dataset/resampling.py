"""Gives a column's values at new times: motion is interpolated, and everything else is held."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from msgspec import Struct
from numpy.typing import NDArray

from rayqc.datasets.signals.behaviour import FULL_TURNS, WRAP_SHARE, unit_vectors
from rayqc.outputs.export.dataset.arrays import Values, as_numbers

Numbers = NDArray[np.float64]


class Meaning(Struct):
    """A dimension of the signal contract."""

    feature: str
    index: int
    is_discrete: bool
    kind: str | None
    driven_feature: str | None
    driven_index: int | None


def resample(columns: Mapping[str, Values], positions: Numbers, meanings: Sequence[Meaning]) -> dict[str, Values]:
    resampled = {}
    for key, values in columns.items():
        own = {each.index: each for each in meanings if each.feature == key}
        is_signal = own or key.startswith(("observation.", "action"))
        resampled[key] = values[positions.astype(int)]
        if is_signal and values.ndim == 2 and values.dtype.kind == "f":
            numbers = _signal_at(as_numbers(values), positions, own).astype(values.dtype)
            resampled[key] = np.ma.array(numbers, mask=np.isnan(numbers) & np.ma.getmaskarray(values).any(0))
    for each in meanings:
        if each.kind == "next-state" and each.feature in columns and (state := each.driven_feature or "") in columns:
            resampled[each.feature][:-1, each.index] = resampled[state][1:, each.driven_index]
    return resampled


def _signal_at(values: Numbers, positions: Numbers, meanings: Mapping[int, Meaning]) -> Numbers:
    before = positions.astype(int)
    after, share = np.minimum(before + 1, len(values) - 1), (positions - before)[:, None]
    is_held = (np.nan_to_num(values) % 1 == 0).all(0)
    is_delta = np.zeros_like(is_held)
    for index, meaning in meanings.items():
        if index < len(is_held):
            is_held[index], is_delta[index] = meaning.is_discrete, meaning.kind == "delta" and not meaning.is_discrete
    rotations = unit_vectors(values, sizes=(4, 3))
    is_plain = ~is_held & ~is_delta
    for span in rotations:
        is_plain[span] = False

    steps = np.diff(values, axis=0, append=values[-1:])
    result = values[before]
    for index in np.flatnonzero(is_plain).tolist():
        result[:, index], steps[:, index] = _line_at(values[:, index], before, share[:, 0])
    for span in rotations:
        result[:, span] = _arc_at(values[before, span], values[after, span], share)
    # Values between the two sides of a leap, such as an encoder's seam or a flip of Euler angles, were never true.
    is_leap = _leaps(steps[:, is_plain], values[:, is_plain])[before, None]
    result = np.where((is_leap & is_plain) | np.isnan(result), values[np.rint(positions).astype(int)], result)
    for index in np.flatnonzero(is_delta & np.isfinite(values).all(0)).tolist():
        travelled = np.r_[0, np.cumsum(values[:, index])]
        result[:, index] = np.diff(np.interp(np.r_[positions, len(values)], np.arange(len(travelled)), travelled))
    return result


def _line_at(values: Numbers, before: NDArray[np.int64], share: Numbers) -> tuple[Numbers, Numbers]:
    """Also gives the step after each recorded row. An angle that wraps goes the short way round."""
    steps = np.diff(values, append=values[-1])
    for turn in FULL_TURNS:
        low = -turn / 2 if values.min() < -1e-3 * turn else 0
        is_one_turn = (np.abs(values - low - turn / 2) <= turn * 0.501).all()
        if is_one_turn and np.abs(steps).max() > WRAP_SHARE * turn:
            steps = (steps + turn / 2) % turn - turn / 2
            line = values[before] + share * steps[before]
            return np.where(share > 0, (line - low) % turn + low, line), steps
    return values[before] + share * steps[before], steps


def _arc_at(start: Numbers, end: Numbers, share: Numbers) -> Numbers:
    cosine = (start * end).sum(1, keepdims=True)
    if start.shape[1] == 4:
        # q and -q are one rotation.
        end, cosine = np.where(cosine < 0, -end, end), np.abs(cosine)
    half_turns = np.arccos(np.clip(cosine, -1 + 1e-9, 1)) / np.pi
    weights = [part * np.sinc(part * half_turns) / np.sinc(half_turns) for part in (1 - share, share)]
    return np.asarray(weights[0] * start + weights[1] * end)


def _leaps(steps: Numbers, values: Numbers) -> NDArray[np.bool_]:
    """The steps over half a dimension's range that are far larger than those beside them."""
    sizes = np.pad(np.abs(steps), ((1, 1), (0, 0)))
    ranges = np.ptp(values, axis=0)
    # A dimension that only shows noise makes no leap.
    least = np.maximum(ranges / 2, np.nan_to_num(ranges).max(initial=0) / 4)
    return np.asarray(((sizes[1:-1] > least) & (sizes[1:-1] > 5 * np.minimum(sizes[:-2], sizes[2:]))).any(1))


def events_at(events: pa.ChunkedArray, positions: Numbers) -> pa.Array:
    """Each row's list of events goes to the new row nearest to it, once."""
    lists = events.combine_chunks()
    nearest = np.rint(np.interp(np.arange(len(lists)), positions, np.arange(len(positions)))).astype(int)
    counts = np.bincount(nearest, lists.value_lengths().fill_null(0).to_numpy(), len(positions))
    return type(lists).from_arrays(np.r_[0, np.cumsum(counts)].astype(int), lists.flatten(), lists.type)


def retimed(annotations: pa.ChunkedArray, old_times: Numbers, new_times: Numbers) -> pa.Array:
    """Moves the timestamps inside lists of annotations. One from before a piece's start gets a negative time."""
    lists, is_known = annotations.combine_chunks(), np.isfinite(old_times)
    items = lists.flatten()
    if not pa.types.is_struct(items.type) or "timestamp" not in items.type.names or not is_known.any():
        return lists
    stored = items.field("timestamp")
    times = stored.to_numpy(zero_copy_only=False).astype(np.float64)
    moved = times + np.interp(times, old_times[is_known], (new_times - old_times)[is_known])
    fields = [
        pa.array(moved, from_pandas=True).cast(stored.type, safe=False) if name == "timestamp" else items.field(name)
        for name in items.type.names
    ]
    offsets = np.r_[0, np.cumsum(lists.value_lengths().fill_null(0).to_numpy())]
    items = pa.StructArray.from_arrays(fields, fields=list(items.type))
    return type(lists).from_arrays(offsets, items, lists.type, mask=lists.is_null())
