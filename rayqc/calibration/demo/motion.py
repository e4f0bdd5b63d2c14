"""Joint trajectories for two arms, as a person teleoperating them would make."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

Signal = NDArray[np.float64]
Style = Literal["together", "turns", "left", "right"]

SIDES = ("left", "right")
JOINTS = 6
NAMES = [f"{side}_{part}.pos" for side in SIDES for part in (*(f"joint_{n}" for n in range(JOINTS)), "gripper")]

_REACH_RAD = np.array([0.45, 0.4, 0.4, 0.35, 0.3, 0.3])
_LAG_S = 0.1
_ENCODER_NOISE_RAD = 1e-4


def trajectories(random: np.random.Generator, rows: int, fps: float, style: Style) -> tuple[Signal, Signal]:
    """State and action, one column for each of NAMES. The state trails the action."""
    lag = max(1, round(_LAG_S * fps))
    time_s = np.arange(rows + lag) / fps
    half_s = time_s[-1] / 2
    spans = {
        "together": ((0, time_s[-1]), (0, time_s[-1])),
        "turns": ((0, half_s), (half_s, time_s[-1])),
        "left": ((0, time_s[-1]), (0, 0)),
        "right": ((0, 0), (0, time_s[-1])),
    }[style]
    commanded = np.hstack([_arm(random, time_s, *span) for span in spans])
    noise = random.normal(0, _ENCODER_NOISE_RAD, (rows, len(NAMES))) * np.tile([1] * JOINTS + [0], 2)
    return commanded[:-lag] + noise, commanded[lag:]


def _arm(random: np.random.Generator, time_s: Signal, start_s: float, end_s: float) -> Signal:
    """Overlapping minimum-jerk reaches, with one grasp in the middle."""

    def eased(from_s: float, duration_s: float) -> Signal:
        phase = np.clip((time_s - from_s) / duration_s, 0, 1)
        return phase**3 * (10 - 15 * phase + 6 * phase**2)

    target = random.uniform(-0.5, 0.5, JOINTS) * _REACH_RAD
    joints = np.tile(target, (len(time_s), 1))
    now_s = start_s - 0.2
    while now_s + 0.3 < end_s:
        duration_s = random.uniform(0.9, 1.6)
        following = random.uniform(-1, 1, JOINTS) * _REACH_RAD
        joints += eased(now_s, duration_s)[:, None] * (following - target)
        target, now_s = following, now_s + duration_s * random.uniform(0.5, 0.7)
    span_s = end_s - start_s
    opening = (
        1 - eased(start_s + 0.35 * span_s, 0.3) + eased(start_s + 0.75 * span_s, 0.3)
        if span_s
        else np.ones_like(time_s)
    )
    return np.column_stack([joints, opening])
