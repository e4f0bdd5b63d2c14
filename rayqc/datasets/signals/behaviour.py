"""What the values of a few episodes say about states and actions, whatever they are called."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from rayqc.datasets.model import Source
from rayqc.datasets.rows import read_episodes
from rayqc.datasets.signals.contract import Dimension
from rayqc.datasets.signals.series import gather
from rayqc.errors import StorageError

Series = NDArray[np.float64]
"""Dimensions by rows."""

FULL_TURNS = (2 * np.pi, 200.0, 360.0, 4096.0)
"""In radians, LeRobot's -100 to 100, degrees, and a servo's ticks."""
WRAP_SHARE = 0.94
"""A step over more than this share of a turn is a wrap."""

# The first ones, so that the contract stays as it is while a dataset grows.
_EPISODES = 12
_VALUES_AN_EPISODE = 1 << 18
_UNIT_TOLERANCE = 2e-3
# Increments in the public datasets have a usual size of 0.03 of their peak or less; positions 0.17 or more.
_MAX_USUAL_SHARE = 0.1
_MEMORY_S, _MAX_MEMORY = 1.0, 0.5
_STEP_S, _LONGEST_LAG_S = 0.25, 1.0
_MIN_CORRELATION = 0.7
_MIN_PLAIN_SHARE = 0.75
# Forces and speeds in the public datasets reach 0.27; joints that move start at about 0.4.
_MIN_STEADINESS = 0.3
_MIN_STEPS = 20


class Behaviour:
    def __init__(self, episodes: Sequence[Series], fps: float) -> None:
        self._episodes, self._fps = episodes, fps

    @classmethod
    def of(cls, source: Source, dimensions: Sequence[Dimension]) -> Behaviour:
        numbers = sorted({episode.episode_index for episode in source.dataset.episodes})[:_EPISODES]
        columns = [key for d in dimensions for key in (d.feature, d.mask) if key]
        paths = sorted({e.data_path or "" for e in source.dataset.episodes if e.episode_index in numbers})
        found = read_episodes(source, numbers, [path for path in paths if path in source.files], columns)
        rows = _VALUES_AN_EPISODE // max(1, len(dimensions))
        episodes = []
        # A file that is out of reach is reported when it is measured.
        with suppress(StorageError, FileNotFoundError):
            episodes = [gather(table[:rows], dimensions) for _, table in (found if dimensions else ())]
        return cls([each.astype(np.float64) for each in episodes], source.dataset.fps)

    def _values(self, dimensions: Sequence[Dimension], first: int = 0, short_by: int = 0) -> Series:
        """Every episode's rows from `first` on, less the last `short_by`, end to end."""
        ids = [dimension.id for dimension in dimensions]
        parts = [each[ids, first : max(first, each.shape[1] - short_by)] for each in self._episodes]
        return np.concatenate([np.empty((len(ids), 0)), *parts], axis=1)

    def is_constant(self, dimension: Dimension) -> bool:
        """Within every episode. It may be another value in each."""
        steps = self._values([dimension], first=1) - self._values([dimension], short_by=1)
        return steps.size >= _MIN_STEPS and bool((steps == 0).all())

    def quaternions(self, dimensions: Sequence[Dimension]) -> list[Dimension]:
        """Of one feature's dimensions."""
        values = self._values(dimensions).T
        spans = unit_vectors(values[np.isfinite(values).all(1)], sizes=(4,))
        return [dimension for span in spans for dimension in dimensions[span]]

    def are_increments(self, dimensions: Sequence[Dimension]) -> bool:
        """In most episodes, so that one in other units has no more say than another."""
        ids, lag = [dimension.id for dimension in dimensions], max(1, round(_MEMORY_S * self._fps))
        return 2 * sum(_are_increments(each[ids], lag) for each in self._episodes) > len(self._episodes)

    def is_steady(self, dimension: Dimension) -> bool:
        """A position keeps its direction from one moment to the next. A force, a speed or noise does not."""
        step = max(1, round(_STEP_S * self._fps))
        moves = [_moves(each[dimension.id], step) for each in self._episodes]
        kept = sum(float(own[step:] @ own[:-step]) for own in moves)
        return kept >= _MIN_STEADINESS * sum(float(own @ own) for own in moves)

    def followers(self, actions: Sequence[Dimension], states: Sequence[Dimension]) -> dict[int, int]:
        """The state that moves most like each action, where that action is also the most like it. By id."""
        step, longest = max(1, round(_STEP_S * self._fps)), round(_LONGEST_LAG_S * self._fps)
        if not actions or not states or self._values(actions, 0, longest + step).shape[1] < _MIN_STEPS * step:
            return {}
        ids, lags = [d.id for d in (*actions, *states)], range(0, longest + 1, max(1, step // 2))
        is_rate = np.array([[d.kind in ("delta", "velocity")] for d in (*actions, *states)])
        episodes = [each[ids] for each in self._episodes if each.shape[1] > longest + step]
        moves = [_moves(np.where(is_rate, np.nancumsum(each, axis=1), each), step) for each in episodes]
        signed = np.ma.median(np.ma.masked_invalid([_likeness(each, len(actions), lags) for each in moves]), axis=0)
        likeness = np.abs(signed.filled(0))
        pairs = [
            (place, best)
            for place, best in enumerate(likeness.argmax(1).tolist())
            if likeness[place, best] >= _MIN_CORRELATION and likeness[:, best].argmax() == place
        ]
        along = [pair for pair in pairs if signed[pair] > 0]
        # A pose's axes move with or against some joint too. Only among plain pairs is an opposite one a flipped joint.
        is_plain = len(along) >= _MIN_PLAIN_SHARE * np.count_nonzero(likeness.max(1))
        return {actions[place].id: states[best].id for place, best in (pairs if is_plain else along)}


def _moves(values: Series, step: int) -> Series:
    """The root of the change over `step` rows, which keeps one glitch from outweighing all motion."""
    steps = values[..., step:] - values[..., :-step]
    return np.nan_to_num(np.sign(steps) * np.sqrt(np.abs(steps)))


def _likeness(moves: Series, actions: int, lags: Sequence[int]) -> Series:
    """How each of the first `actions` series correlates with each of the rest, at its best lag. NaN if it rests."""
    with np.errstate(invalid="ignore"):
        moves = moves / np.linalg.norm(moves, axis=1, keepdims=True)
    by_lag = np.array([moves[:actions, : moves.shape[1] - lag] @ moves[actions:, lag:].T for lag in lags])
    return np.asarray(np.take_along_axis(by_lag, np.abs(by_lag).argmax(0)[None], 0)[0])


def _are_increments(values: Series, lag: int) -> bool:
    """A robot's increments rest at 0 on every axis, and `lag` rows later they have forgotten their value."""
    values = np.nan_to_num(values)
    values = values[np.ptp(values, axis=1) > 0]
    if len(values) < 3 or values.shape[1] < lag + _MIN_STEPS:
        return False
    usual, peak = np.quantile(np.abs(values), [0.5, 0.99], axis=1)
    has_forgotten = np.abs((values[:, :-lag] * values[:, lag:]).sum(1)) < _MAX_MEMORY * (values**2).sum(1)
    return bool((usual < _MAX_USUAL_SHARE * peak).mean() >= 0.75 and has_forgotten.mean() > 0.5)


def unit_vectors(values: NDArray[np.float64], sizes: Sequence[int]) -> list[slice]:
    """The runs of columns that have length 1 in every row: quaternions, or the rows of rotation matrices."""
    spans: list[slice] = []
    is_free = np.ones(values.shape[1], bool)
    for size in sizes:
        for first in range(values.shape[1] - size + 1):
            span = slice(first, first + size)
            is_unit = np.abs(np.linalg.norm(values[:, span], axis=1) - 1) < _UNIT_TOLERANCE
            # One-hot labels have unit length too, and so has a gripper at 1 beside joints at rest.
            if is_free[span].all() and is_unit.all() and (np.abs(values[:, span]).max(1, initial=0) < 0.99).any():
                spans.append(span)
                is_free[span] = False
    return spans
