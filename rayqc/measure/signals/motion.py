"""What the signal pass keeps for checks across modalities: arm motion, gripper events and trajectory marks."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rayqc.datasets.rows import Chunk
from rayqc.datasets.signals.contract import Dimension
from rayqc.measure import segments

SAMPLED_ROWS = 480
"""Joint velocities are kept for at most this many rows of an episode, which bounds the cost of trying lags."""
MARKS_KEPT = 24

_MOST_JOINTS_SAMPLED = 8
_MARK_ROWS_APART = 4


def _moved_side(dimensions: Sequence[Dimension]) -> list[Dimension]:
    return [dimension for dimension in dimensions if dimension.side == "state"] or list(dimensions)


def arm_motion(
    kind: pa.DataType, chunk: Chunk, median: NDArray[np.float32], dimensions: Sequence[Dimension]
) -> dict[str, pa.Array]:
    joints: dict[str, list[int]] = {}
    for dimension in _moved_side(dimensions):
        if dimension.arm and dimension.role in ("joint", "pose"):
            joints.setdefault(dimension.arm, []).append(dimension.id)
    velocities = {
        arm: np.diff(median[ids], prepend=np.float32(0)) * (chunk.row_numbers > 0) for arm, ids in joints.items()
    }
    speeds = {arm: np.sqrt((values**2).sum(0)) for arm, values in velocities.items()}
    is_sampled = _sample(chunk, list(speeds.values()))
    counts = np.add.reduceat(is_sampled, chunk.starts[:-1], dtype=np.int64)

    episodes, series = len(counts), pa.list_(pa.float32())

    def listed(lengths: NDArray[np.int64], values: NDArray[np.float32]) -> pa.Array:
        return segments.lists(lengths, pa.array(values)).cast(series)

    arms, swings = [], []
    for arm, speed in speeds.items():
        (brisk,) = segments.quantiles(speed[None].copy(), chunk.starts, chunk.lengths[None], {"q90": 0.9})["q90"]
        arms.append(segments.structs(kind, episodes, {"arm": arm, "brisk_speed": brisk}))
        by_joint = _swings(velocities[arm][:_MOST_JOINTS_SAMPLED], chunk)
        swings.append(segments.zipped(series, episodes, [listed(counts, values[is_sampled]) for values in by_joint]))
    return {
        "arms": segments.zipped(kind, episodes, arms),
        "speeds": segments.zipped(series, episodes, [listed(chunk.lengths, speed) for speed in speeds.values()]),
        "sampled_rows": segments.lists(counts, pa.array(chunk.row_numbers[is_sampled])),
        "swings": segments.zipped(pa.list_(series), episodes, swings),
    }


def _swings(velocities: NDArray[np.float32], chunk: Chunk) -> NDArray[np.float32]:
    """Smooth velocities correlate by chance; their changes far less. The root matches a saturating picture shift."""
    roots = np.sign(velocities) * np.sqrt(np.abs(velocities))
    pairs = roots + np.roll(roots, 1, axis=1)
    return (pairs - np.roll(pairs, 4, axis=1)) * (chunk.row_numbers > 5)


def _sample(chunk: Chunk, speeds: Sequence[NDArray[np.float32]]) -> NDArray[np.bool_]:
    """All of a short episode. Of a long one, each arm's busiest stretch."""
    is_sampled = np.repeat(chunk.lengths <= SAMPLED_ROWS, chunk.lengths)
    for episode in np.flatnonzero(chunk.lengths > SAMPLED_ROWS):
        start, end = chunk.starts[episode : episode + 2]
        size = SAMPLED_ROWS // max(1, len(speeds))
        for speed in speeds:
            travelled = np.cumsum(speed[start:end] * ~is_sampled[start:end], dtype=np.float64)
            first = start + 1 + np.argmax(travelled[size:] - travelled[:-size])
            is_sampled[first : first + size] = True
    return is_sampled


def gripper_events(
    kind: pa.DataType, chunk: Chunk, median: NDArray[np.float32], dimensions: Sequence[Dimension]
) -> pa.Array:
    """Each passage of a gripper from one side of its range in the episode to the other."""
    grippers = [d.id for d in _moved_side(dimensions) if d.role in ("gripper", "hand")]
    grippers = grippers or [dimension.id for dimension in dimensions if dimension.role == "gripper"]
    firsts, rows = chunk.starts[:-1], np.arange(median.shape[1])
    series = median[grippers]
    low, high = (
        np.repeat(reduce.reduceat(series, firsts, axis=1), chunk.lengths, axis=1) for reduce in (np.minimum, np.maximum)
    )
    # The middle of the range belongs to neither side, so that a tremor there is no event.
    side = (series > low + 0.65 * (high - low)).astype(np.int8) - (series < low + 0.35 * (high - low))
    last_decided = np.maximum.accumulate(np.where((side != 0) | (chunk.row_numbers == 0), rows, 0), axis=1)
    held = np.take_along_axis(side, last_decided, axis=1)
    end, gripper = np.nonzero(((held[:, 1:] * held[:, :-1] < 0) & (chunk.row_numbers[1:] > 0)).T)
    episode = np.searchsorted(chunk.starts, end, "right") - 1
    fields = {
        "id": np.array(grippers, np.int64)[gripper],
        "row": chunk.row_numbers[last_decided[gripper, end]],
        "end_row": chunk.row_numbers[end] + 2,
        "size": (high - low)[gripper, end] * held[gripper, end + 1],
    }
    return segments.lists(np.bincount(episode, minlength=len(firsts)), segments.structs(kind, len(end), fields))


def trajectory_marks(
    kind: pa.DataType, chunk: Chunk, raw: NDArray[np.float32], dimensions: Sequence[Dimension]
) -> pa.Array:
    """The smallest hashes of the rows in motion. A copy, even a trimmed one, shares many; another take shares none."""
    bits = raw[[dimension.id for dimension in _moved_side(dimensions)]].view(np.uint32)
    hashes = np.zeros(bits.shape[1], np.uint64)
    for series in bits:
        hashes = (hashes ^ series) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    # Servo ticks repeat a pose by chance, and a resting joint flickers between two; three poses in motion do not.
    earlier = [np.roll(hashes, steps * _MARK_ROWS_APART) for steps in (1, 2)]
    changed = (bits != np.roll(bits, _MARK_ROWS_APART, axis=1)).sum(0)
    is_moving = (
        (changed >= min(3, len(bits))) & (earlier[0] != earlier[1]) & (chunk.row_numbers >= 2 * _MARK_ROWS_APART)
    )
    marks = ((hashes * np.uint64(3) + earlier[0]) * np.uint64(0x9E3779B97F4A7C15) + earlier[1] >> np.uint64(1)).astype(
        np.int64
    )
    kept = []
    for start, end in zip(chunk.starts[:-1].tolist(), chunk.starts[1:].tolist(), strict=True):
        rows = start + np.flatnonzero(is_moving[start:end])
        kept.append(rows[np.argpartition(marks[rows], MARKS_KEPT)[:MARKS_KEPT]] if len(rows) > MARKS_KEPT else rows)
    rows = np.concatenate(kept)
    items = segments.structs(kind, len(rows), {"mark": marks[rows], "row": chunk.row_numbers[rows]})
    return segments.lists(np.array([len(own) for own in kept]), items)
