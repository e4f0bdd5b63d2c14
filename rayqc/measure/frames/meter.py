"""Measures one camera's frames in order, reusing its buffers."""

from math import sqrt
from operator import attrgetter
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from rayqc.datasets.video.decoding import check_picture_size
from rayqc.measure.frames.colour import PlanarConverter
from rayqc.measure.frames.pixel_kernel import SPAN, are_equal, measure_pixels
from rayqc.measure.frames.scene_kernel import THUMBNAIL_BLOCKS, measure_scene, measure_thumbnails
from rayqc.measure.frames.table import MEASURED_COLUMNS
from rayqc.measure.settings import Levels

HISTORY = 2
"""How many earlier frames a frame's measurements depend on."""

_SCENE = MEASURED_COLUMNS.index("edge_sharpness")
_PIXEL_CHANGES = slice(MEASURED_COLUMNS.index("mad"), _SCENE)
_NEED_EARLIER_FRAMES = {
    1: ("mad", "changed_ratio", "block_mad", "block_change", "shift_x", "shift_y", "shift_fit", "moved_share"),
    2: ("block_mad_two_back", "fingerprint"),
}
_UNDEFINED = [
    [MEASURED_COLUMNS.index(name) for needed, names in _NEED_EARLIER_FRAMES.items() if needed > seen for name in names]
    for seen in range(HISTORY)
]
# A column of a block is summed in 16 bits.
_TALLEST_BLOCK = 257
_colour_coding = attrgetter("format.name", "colorspace", "color_range")


class FrameMeter:
    def __init__(self, levels: Levels) -> None:
        self._levels = (levels.black_level, levels.bright_level, levels.change_level)
        self._scratch = np.zeros((3, SPAN), np.int16)
        self._values = np.zeros(len(MEASURED_COLUMNS))
        self._scene_values = self._values[_SCENE:]
        self._last_frame: av.VideoFrame | None = None
        self._size = (0, 0)
        self._frames_in_sequence = 0

    def _resize(self, width: int, height: int) -> None:
        check_picture_size(width, height)
        self._size = (width, height)
        self._converter = PlanarConverter(width, height)
        self._gray, self._previous = np.zeros((2, height, width + 2), np.uint8)
        block = min(max(4, round(sqrt(width * height / THUMBNAIL_BLOCKS))), _TALLEST_BLOCK // 2)
        self._thumbnails = np.zeros((3, min(max(1, height // block), 64), min(max(1, width // block), 64)), np.float32)
        self._blocks = self._thumbnails.reshape(3, -1)
        self._columns = np.zeros(width, np.uint16)
        self._frames_in_sequence = 0

    @property
    def blocks(self) -> NDArray[np.float32]:
        """The last frame's block means."""
        return self._thumbnails[(self._frames_in_sequence - 1) % 3]

    def measure(self, frame: av.VideoFrame, follows_previous: bool, out: NDArray[np.float64]) -> None:
        """Writes the values of MEASURED_COLUMNS to `out`, with NaN for what has no value."""
        if (frame.width, frame.height) != self._size:
            self._resize(frame.width, frame.height)
        seen = self._frames_in_sequence if follows_previous else 0
        thumbnail = self._thumbnails[seen % 3]
        if seen and self._last_frame and _is_repeat(frame, self._last_frame):
            # Many cameras deliver fewer pictures than the video has frames.
            thumbnail[:] = self.blocks
            self._values[_PIXEL_CHANGES] = 0
        else:
            planes = self._converter.convert(frame)
            self._gray, self._previous = self._previous, self._gray
            measure_pixels(*planes, self._gray, self._previous, self._scratch, *self._levels, self._values)
            measure_scene(*planes, self._gray, self._columns, thumbnail, self._scene_values)
        measure_thumbnails(self._thumbnails, self._blocks, seen % 3, self._scene_values)
        out[:], self._last_frame = self._values, frame
        out[-3], out[-2], out[-1] = *self._size, frame.key_frame
        if seen < HISTORY:
            out[_UNDEFINED[seen]] = np.nan
        self._frames_in_sequence = seen + 1


def _is_repeat(frame: av.VideoFrame, last: av.VideoFrame) -> bool:
    planes: Any = zip(frame.planes, last.planes, strict=False)
    return all(
        own.buffer_size == other.buffer_size and are_equal(np.frombuffer(own, np.uint8), np.frombuffer(other, np.uint8))
        for own, other in planes
    ) and _colour_coding(frame) == _colour_coding(last)


def shared_meter(meters: dict[Levels, FrameMeter], levels: Levels) -> FrameMeter:
    """A worker keeps its buffers from file to file."""
    if levels not in meters:
        meters[levels] = FrameMeter(levels)
    return meters[levels]
