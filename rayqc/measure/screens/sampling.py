"""Chooses the frames of a clip that its packet sizes point to.

Darkness and blur shrink keyframes, a stall repeats their size, and a frame that does not follow from the one before is
large. Sizes only point: sound footage does all of this too, and the sampled pictures tell which it is.
"""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Sizes = NDArray[np.int64]
Shares = NDArray[np.float64]

# Every fault that lasts must hold a keyframe.
_SHORTEST_FAULT_S = 0.4
_SECTION_S = 20
# What is too slight to be told from an encoder's noise: logarithms of keyframe sizes, and a share of one.
_LEAST_STEP = 0.25
_MOST_REPEAT_STEP, _MOST_JITTER = 0.004, 0.015
_LEAST_SPIKE = 0.08
# Frames before a change and after it that show what kind it is.
_BEFORE, _AFTER = 4, 1
_NEIGHBOURS = 3
# How many times another frame's motion the busiest must have to differ from it.
_STANDS_OUT = 2
# How many times larger the frames between keyframes get where a stall ends.
_RESUMES = 8
# A clip that takes more samples is seldom cleared by them, and would then be paid for twice.
_MOST_SHARE, _FEW_FRAMES = 0.1, 24


def are_telling(keyframes: Sizes, frames: int, fps: float) -> bool:
    return len(keyframes) > 2 and np.diff(np.r_[0, keyframes, frames]).max() <= round(_SHORTEST_FAULT_S * fps)


def motion_of(sizes: Sizes, keyframes: Sizes) -> Shares:
    places = np.arange(len(sizes))
    between = np.delete(places, keyframes)
    if not len(between):
        return np.zeros(len(sizes))
    return np.interp(places, between, sizes[between] / np.interp(between, keyframes, sizes[keyframes]))


def stretches_to_sample(sizes: Sizes, keyframes: Sizes, motion: Shares, fps: float) -> list[tuple[int, int]]:
    """Half-open, and each from a keyframe. Empty if they would be much of the clip."""
    changes = np.diff(np.log(sizes[keyframes]))
    steps, between = np.abs(changes), np.delete(np.arange(len(sizes)), keyframes)
    is_step = (steps >= _LEAST_STEP) | _leaves_a_dip(changes, keyframes, sizes)
    stepping = np.flatnonzero(is_step | _ends_a_repeat(changes, keyframes, motion, fps))
    spans = [(keyframes[place] + 1 - _BEFORE, keyframes[place + 1] + _AFTER) for place in stepping]
    spans += [(place - _BEFORE, place + _AFTER) for place in between[_is_spike(motion[between])]]

    singles = [keyframes[0], keyframes[-1]]
    sections = np.linspace(0, len(keyframes), 1 + max(1, round(len(sizes) / fps / _SECTION_S)), dtype=int)
    for first, last in pairwise(sections):
        own = keyframes[first:last]
        singles += [own[sizes[own].argmin()], own[sizes[own].argmax()]]
        spans.append(_busiest(motion, own, steps[first : last - 1]))
    is_sampled = np.zeros(len(sizes), bool)
    is_sampled[singles] = True
    for first, last in spans:
        is_sampled[keyframes[max(0, np.searchsorted(keyframes, first, "right") - 1)] : last + 1] = True
    if is_sampled.sum() > max(_MOST_SHARE * len(sizes), min(_FEW_FRAMES, len(sizes) / 2)):
        return []
    return [(start, end) for start, end in _runs(is_sampled).tolist()]


def _runs(is_true: NDArray[np.bool_]) -> Sizes:
    """The start and the end of each."""
    return np.flatnonzero(np.diff(is_true, prepend=False, append=False)).reshape(-1, 2)


def _busiest(motion: Shares, keyframes: Sizes, steps: Shares) -> tuple[int, int]:
    """The first and last frame to sample where most changes. What goes on throughout shows best there.

    Repeated pictures take more frames to show, so those are sampled only if the sizes allow for them.
    """
    own = motion[keyframes[0] : keyframes[-1] + 1]
    place = int(keyframes[0] + own.argmax())
    if own.max() <= _STANDS_OUT * np.median(own):
        place = keyframes[1 + steps.argmax()]
    elif _STANDS_OUT * motion.take([place - 2, place + 2], mode="clip").max() > own.max():
        return place - 1, place + _AFTER
    return place - _BEFORE, place + _BEFORE - 1


def _leaves_a_dip(changes: Shares, keyframes: Sizes, sizes: Sizes) -> NDArray[np.bool_]:
    """An encoder spends less on a keyframe that the next frame has no use for. Motion makes that frame large, and a
    blank one is small."""
    following = sizes.take(keyframes + 1, mode="clip")
    is_small = following[1:-1] < np.minimum(following[:-2], following[2:])
    return np.r_[False, (np.diff(changes) >= _LEAST_STEP) & is_small]


def _ends_a_repeat(changes: Shares, keyframes: Sizes, motion: Shares, fps: float) -> NDArray[np.bool_]:
    """The steps out of a run of equal keyframes, and into one that lasts to the end."""
    steps = np.abs(changes)
    # Rate control makes the odd keyframe of a stall differ more, so runs are also taken across those.
    starts, ends = np.r_[_runs(steps <= _MOST_REPEAT_STEP), _runs(steps <= _MOST_JITTER)].T
    totals = np.r_[0, np.cumsum(steps)]
    # A stall begins and ends between keyframes.
    lasts = keyframes[ends] - keyframes[starts] + np.diff(keyframes).max() >= _SHORTEST_FAULT_S * fps
    are_equal = totals[ends] - totals[starts] <= _MOST_REPEAT_STEP * (ends - starts)
    most_inside = [motion[start + 1 : end].max(initial=0) for start, end in keyframes[np.c_[starts, ends]]]
    after = motion.take(keyframes.take(ends + 2, mode="clip") + 1, mode="clip")
    lasts &= are_equal | (after > _RESUMES * np.array(most_inside))
    is_end = np.zeros(len(steps), bool)
    is_end[np.where(ends < len(steps), ends, starts - 1)[lasts]] = True
    # An encoder that looks ahead shrinks the last keyframe of a stall, which then ends a step later.
    early = ends[lasts & (ends + 1 < len(steps))]
    is_end[early[changes[early] < -_MOST_JITTER] + 1] = True
    return is_end


def _is_spike(shares: Shares) -> NDArray[np.bool_]:
    """A stray frame makes the next one large too, so one large neighbour is passed over."""
    if not len(shares):
        return np.zeros(0, bool)
    around = sliding_window_view(np.pad(shares, _NEIGHBOURS), 2 * _NEIGHBOURS + 1)
    return shares - np.sort(np.delete(around, _NEIGHBOURS, 1), 1)[:, -2] >= _LEAST_SPIKE
