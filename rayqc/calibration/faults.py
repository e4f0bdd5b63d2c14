"""Known faults, and how each changes a camera's pictures."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from msgspec import Struct

from rayqc.writing.video import Picture


class Kind(NamedTuple):
    rule: str
    strength: float
    """The default."""
    meaning: str


KINDS = {
    "black": Kind("black", 0, "gain; 0.02 leaves a near-black picture"),
    "freeze": Kind("freeze", 0, "unused"),
    "blur": Kind("blur", 6, "Gaussian sigma, in pixels at 640 wide"),
    "overexposure": Kind("exposure", 4, "gain"),
    "underexposure": Kind("exposure", 0.15, "gain"),
    "hunting": Kind("exposure", 0.3, "how far the gain swings about 1"),
}


class Fault(Struct):
    kind: str
    episode_index: int
    camera: str | None
    start_frame: int
    end_frame: int
    strength: float | None = None

    @property
    def rule(self) -> str:
        return KINDS[self.kind].rule


def plant(pictures: Iterable[Picture], faults: Sequence[Fault]) -> Iterator[Picture]:
    """One clip's pictures with its faults."""
    shown: Picture | None = None
    for index, picture in enumerate(pictures):
        for fault in faults:
            if fault.start_frame <= index < fault.end_frame:
                picture = _spoil(picture, shown, fault, index - fault.start_frame)
        shown = picture
        yield picture


def _spoil(picture: Picture, previous: Picture | None, fault: Fault, age: int) -> Picture:
    strength = KINDS[fault.kind].strength if fault.strength is None else fault.strength
    match fault.kind:
        case "freeze":
            return picture if previous is None else previous
        case "blur":
            return cv2.GaussianBlur(picture, (0, 0), strength * picture.shape[1] / 640)
        case "hunting":
            return _with_gain(picture, 1 - strength if age % 2 else 1 + strength)
    return _with_gain(picture, strength)


def _with_gain(picture: Picture, gain: float) -> Picture:
    return cv2.LUT(picture, np.clip(np.rint(np.arange(256) * gain), 0, 255).astype(np.uint8))
