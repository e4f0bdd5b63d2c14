"""Decides which rows of each episode are exported, as spans that no fault, pause or gap interrupts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import ceil

import numpy as np
from numpy.typing import NDArray

from rayqc.judging.session import Session
from rayqc.outputs.export.dataset.options import Options
from rayqc.outputs.export.dataset.takes import CHOSEN, Fault, Key, Span, Take, keys_of
from rayqc.outputs.export.dataset.timing import long_gaps

# A fault fades in and out, and its first and last frames may be too mild to be found.
_MARGIN_S = 0.1
_MIN_MARGIN_ROWS = 2
_MIN_PIECE_S = 1.0
# Of a pause, enough stays for a policy to see the robot stop and start.
_PAUSE_PADDING_S = 0.5
# What is given up for a start from which video can be copied.
_MAX_WAIT_FOR_KEYFRAME_S = 0.2

TOO_SHORT = "too short once cut"
GAP = "gap in time"

_PAUSES = f"""
    select
        dataset, episode_index, start_frame, end_frame,
        (end_frame - start_frame) / fps >= idle.min_duration_s(dataset) as is_long
    from pauses
    join episodes using (dataset, episode_index)
    semi join {CHOSEN} using (dataset, episode_index)
"""
_KEYFRAMES = f"""
    select dataset, episode_index, camera, rows from clip_keyframes semi join {CHOSEN} using (dataset, episode_index)
"""


def cut_takes(session: Session, takes: Sequence[Take], options: Options) -> None:
    """Sets the `spans` of each. A fault that is cut out no longer counts against what is left."""
    to_cut = []
    for take in takes:
        has_gap = take.times is not None and len(long_gaps(take.times, take.fps)) > 0
        if options.whole or take.decision == "keep":
            own_cuts = [] if options.whole else take.own_cuts
            take.spans = _runs(_has_pictures(take) & ~_bad_rows(take, own_cuts))
            take.cut_for = [cut.rule for cut in own_cuts]
            take.faults = [fault for fault in take.faults if options.whole or not fault.is_moved]
            take.faults += [Fault(GAP, None, "none", "WARN", None, None, None)] if has_gap else []
            take.left_out_for = None if take.spans else TOO_SHORT
        elif has_gap or take.faults or take.own_cuts or take.edits.lags or options.trim_idle:
            take.cut_for = [GAP] * has_gap
            to_cut.append(take)
        else:
            take.spans = [(0, take.rows)]
    if not to_cut:
        return
    chosen = keys_of(to_cut)
    pauses: dict[Key, dict[Span, bool]] = defaultdict(dict)
    for row in session.rows(_PAUSES, chosen):
        pauses[row["dataset"], row["episode_index"]][row["start_frame"], row["end_frame"]] = row["is_long"]
    keyframes: dict[Key, dict[str, NDArray[np.int64]]] = defaultdict(dict)
    for row in session.rows(_KEYFRAMES, chosen):
        keyframes[row["dataset"], row["episode_index"]][row["camera"]] = np.array(row["rows"] or [], np.int64)
    for take in to_cut:
        trimmed = [span for span, is_long in pauses[take.key].items() if is_long and options.trim_idle]
        take.spans = _pieces(take, list(pauses[take.key]), trimmed, keyframes[take.key])
        cuts = [fault for fault in take.faults if fault.treatment != "none"] + take.own_cuts
        take.cut_for += [fault.rule for fault in cuts] + ["idle"] * bool(trimmed)
        if not take.spans:
            longest = max(cuts, key=lambda fault: _bad_rows(take, [fault]).sum(), default=None)
            take.left_out_for = longest.rule if longest else TOO_SHORT
        take.faults = [fault for fault in take.faults if fault.treatment == "none"]


def _pieces(
    take: Take, pauses: Sequence[Span], trimmed: Sequence[Span], keyframes: Mapping[str, NDArray[np.int64]]
) -> list[Span]:
    is_sound = _has_pictures(take) & ~_bad_rows(take, take.faults + take.own_cuts)
    gaps = [] if take.times is None else long_gaps(take.times, take.fps).tolist()
    is_usable = np.zeros(take.rows, bool)
    for start, end in _runs(is_sound, gaps):
        is_usable[start:end] = take.seconds(start, end) >= _MIN_PIECE_S - 1e-9 or end - start == take.rows
    # Pauses go after the length is checked, so that a quick grasp between two of them stays.
    padding = ceil(_PAUSE_PADDING_S * take.fps)
    for start, end in trimmed:
        is_usable[start and start + padding : end if end == take.rows else max(0, end - padding)] = False

    shared = np.ones(take.rows, bool)
    for camera, rows in keyframes.items():
        shared &= np.isin(np.arange(take.rows) + take.edits.lags.get(camera, 0), rows)
    pieces = []
    for start, end in _runs(is_usable, gaps):
        if start:
            start += int(shared[start:end][: 1 + round(_MAX_WAIT_FOR_KEYFRAME_S * take.fps)].argmax())
        if end - start == take.rows or not any(first <= start and end <= last for first, last in pauses):
            pieces.append((start, end))
    return pieces


def _has_pictures(take: Take) -> NDArray[np.bool_]:
    """Shifting a video leaves the rows at one end without."""
    lags, rows = [0, *take.edits.lags.values()], np.arange(take.rows)
    return (rows + min(lags) >= 0) & (rows + max(lags) < take.rows)


def _bad_rows(take: Take, faults: Sequence[Fault]) -> NDArray[np.bool_]:
    is_bad = np.zeros(take.rows, bool)
    margin = max(_MIN_MARGIN_ROWS, round(_MARGIN_S * take.fps))
    for fault in faults:
        if fault.treatment == "cut" and fault.start_frame is not None and fault.end_frame is not None:
            lag = take.edits.lags.get(fault.camera or "", 0)
            is_exact = fault.is_moved or fault in take.own_cuts
            before, after = (0, 0) if is_exact else (lag + margin, margin - lag)
            is_bad[max(0, fault.start_frame - before) : max(0, fault.end_frame + after)] = True
        elif fault.treatment != "none":
            is_bad[:] = True
    return is_bad


def _runs(is_set: NDArray[np.bool_], breaks: Sequence[int] = ()) -> list[Span]:
    edges = np.union1d(np.flatnonzero(np.diff(is_set, prepend=False, append=False)), breaks).astype(int).tolist()
    return [(start, end) for start, end in pairwise(edges) if is_set[start]]
