"""Measures one camera's frames in order, reusing its buffers."""

import av
import numpy as np
from numpy.typing import NDArray

from rayqc.datasets.video import check_picture_size
from rayqc.measure.colour import PlanarConverter
from rayqc.measure.kernel import SPAN, measure_pixels
from rayqc.measure.records import Levels

HISTORY = 2
"""How many earlier frames a frame's measurements depend on."""


class FrameMeter:
    def __init__(self, levels: Levels) -> None:
        self._levels = (levels.black_level, levels.bright_level, levels.change_level)
        self._converter = PlanarConverter()
        self._scratch = np.zeros((3, SPAN), np.int16)
        self._size = (0, 0)
        self._frames_in_sequence = 0

    def _resize(self, width: int, height: int) -> None:
        check_picture_size(width, height)
        self._size = (width, height)
        self._gray, self._previous = np.zeros((2, height, width + 2), np.uint8)
        self._mean_gray = 0.0
        self._frames_in_sequence = 0

    def measure(self, frame: av.VideoFrame, follows_previous: bool, out: NDArray[np.float64]) -> None:
        """Writes the values of `schemas.MEASURED_COLUMNS` to `out`, with NaN for what has no value."""
        if (frame.width, frame.height) != self._size:
            self._resize(frame.width, frame.height)
        if not follows_previous:
            self._frames_in_sequence = 0
        green, blue, red = self._converter.convert(frame).planes
        self._gray, self._previous = self._previous, self._gray
        measure_pixels(
            np.frombuffer(blue, np.uint8),
            np.frombuffer(green, np.uint8),
            np.frombuffer(red, np.uint8),
            blue.line_size,
            self._gray,
            self._previous,
            self._scratch,
            *self._levels,
            out,
        )
        out[7], self._mean_gray = out[0] - self._mean_gray, out[0]
        if not self._frames_in_sequence:
            out[5:8] = np.nan
        self._frames_in_sequence += 1
