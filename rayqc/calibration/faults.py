"""The faults that can be planted, and the rule that should find each."""

from typing import Literal, NamedTuple

from msgspec import Struct


class Kind(NamedTuple):
    rule: str
    target: Literal["camera", "episode", "state", "action", "joint"]
    """A joint is its state and the action that drives it."""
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
    "filler": Kind("filler-action", "action", False),
    "action-shift": Kind("action-state-mismatch", "action", False, 15, "rows by which actions come early"),
}

TWO_CAMERA_KINDS = ("crossed", "traded", "same-view")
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
