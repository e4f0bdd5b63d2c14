"""The faults that can be planted, and the rule that should find each."""

from math import ceil
from typing import Literal, NamedTuple

from msgspec import Struct


class Kind(NamedTuple):
    rule: str
    target: Literal["camera", "file", "episode", "listing", "state", "action", "joint"]
    """A joint is its state and the action that drives it. A listing is an episode's length and task."""
    is_brief: bool
    """It lasts a few seconds unless told otherwise; the others last to the episode's end."""
    strength: float = 0
    meaning: str = ""
    """Of the strength."""


KINDS = {
    "black": Kind("black", "camera", True, 0, "gain; 0.02 leaves a near-black picture"),
    "freeze": Kind("freeze", "camera", True),
    "blur": Kind("blur", "camera", True, 6, "Gaussian sigma, in pixels at 640 wide"),
    "overexposure": Kind("exposure", "camera", True, 4, "gain"),
    "underexposure": Kind("exposure", "camera", True, 0.15, "gain"),
    "hunting": Kind("exposure", "camera", True, 0.3, "how far the gain swings about 1"),
    "covered": Kind("covered", "camera", True),
    "torn": Kind("stray-frames", "camera", True),
    "green": Kind("stray-frames", "camera", True),
    "leftover": Kind("stray-frames", "camera", True),
    "low-rate": Kind("low-frame-rate", "camera", False, 4, "frames that each picture is shown for"),
    "interleaved": Kind("interleaved", "camera", False),
    "channel-swap": Kind("channel-swap", "camera", False),
    "lag": Kind("video-lag", "camera", False, 10, "frames of delay"),
    "crossed": Kind("cameras-crossed", "episode", False),
    "traded": Kind("cameras-traded", "episode", False),
    "mirrored": Kind("camera-changed", "camera", False),
    "turned": Kind("camera-changed", "camera", False, 2, "quarter turns"),
    "moved": Kind("camera-changed", "camera", False, 0.15, "share of the width"),
    "same-view": Kind("same-view", "episode", False),
    "rotation-tag": Kind("camera-changed", "file", False),
    "lossy-depth": Kind("lossy-depth", "file", False),
    "pace": Kind("other-convention", "listing", False, 2, "how many times as fast it plays"),
    "aborted": Kind("empty-take", "listing", False, 2, "rows that stay"),
    "task": Kind("wrong-task", "listing", False),
    "duplicate": Kind("duplicate-episode", "episode", False),
    "joined": Kind("joined-episodes", "episode", False),
    "spike": Kind("spike", "state", True, 0.2, "share of the joint's range"),
    "step": Kind("jump", "state", False, 0.2, "share of the joint's range"),
    "stuck": Kind("state-stuck", "state", True),
    "degrees": Kind("extreme-value", "state", False, 57.29578, "factor"),
    "flip": Kind("action-state-mismatch", "action", False),
    "zero": Kind("other-convention", "joint", False, 1.5708, "what is added to state and action"),
    "sign": Kind("other-convention", "joint", False),
    "order": Kind("other-convention", "joint", False),
    "offset": Kind("action-offset", "action", False, 0.3, "what is added to the action"),
    "factor": Kind("action-offset", "action", False, 2, "factor on all actions"),
    "gripper": Kind("other-convention", "action", False),
    "polarity": Kind("other-convention", "joint", False),
    "no-grasp": Kind("empty-take", "joint", False),
    "constant": Kind("nearly-constant", "joint", False, 1, "the value that it trembles about"),
    "filler": Kind("filler-action", "action", False),
    "action-shift": Kind("action-state-mismatch", "action", False, 15, "rows by which actions come early"),
}

TWO_CAMERA_KINDS = ("crossed", "traded", "same-view")
GRIPPER_KINDS = ("gripper", "polarity", "no-grasp")
ONE_ROW_KINDS = ("spike", "torn", "green", "leftover")


class Fault(Struct):
    kind: str
    episode_index: int
    camera: str | None
    start_frame: int
    end_frame: int
    strength: float | None = None
    feature: str | None = None
    dimension: int | None = None
    """None for all of the feature."""
    other_camera: str | None = None
    other_episode: int | None = None

    @property
    def rule(self) -> str:
        return KINDS[self.kind].rule

    @property
    def amount(self) -> float:
        return KINDS[self.kind].strength if self.strength is None else self.strength

    def kept_rows(self, length: int) -> list[int]:
        if self.kind == "pace":
            return [int(place * self.amount) for place in range(ceil(length / self.amount))]
        return list(range(min(length, round(self.amount)) if self.kind == "aborted" else length))
