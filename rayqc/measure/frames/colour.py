"""Turns a decoded frame into blue, green and red planes with the values of PyAV's `bgr24`."""

from functools import cache
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

# PyAV converts into an existing frame only if its width is a multiple of this.
_REUSABLE_WIDTH = 16


class Planes(NamedTuple):
    """Flat, with `stride` bytes a row."""

    blue: NDArray[np.uint8]
    green: NDArray[np.uint8]
    red: NDArray[np.uint8]
    stride: int


class PlanarConverter:
    def __init__(self, width: int, height: int) -> None:
        self._to_packed = VideoReformatter()
        self._to_planar = VideoReformatter()
        self._reused = None if width % _REUSABLE_WIDTH else av.VideoFrame(width, height, "gbrp")
        self._planes = None if self._reused is None else _planes_of(self._reused)

    def convert(self, frame: av.VideoFrame) -> Planes:
        """The planes hold until the next call."""
        if not _is_direct_exact(frame.format.name, frame.width, frame.height, frame.colorspace, frame.color_range):
            frame = self._to_packed.reformat(frame, format="bgr24", threads=1)
        if self._reused is None or self._planes is None:
            return _planes_of(self._to_planar.reformat(frame, format="gbrp", threads=1))
        self._to_planar.reformat_to(frame, self._reused, threads=1)
        return self._planes


def _planes_of(frame: av.VideoFrame) -> Planes:
    planes: Any = frame.planes
    green, blue, red = (np.frombuffer(plane, np.uint8) for plane in planes)
    return Planes(blue, green, red, planes[0].line_size)


@cache
def _is_direct_exact(pixel_format: str, width: int, height: int, colorspace: int, color_range: int) -> bool:
    """Going straight to planes is three times as fast, but swscale rounds it alike only on some CPUs and sizes."""
    if pixel_format not in ("yuv420p", "yuvj420p"):
        return pixel_format in ("gbrp", "rgb24", "bgr24", "bgr0", "bgra", "rgba")
    noise = av.VideoFrame(width, height, pixel_format)
    noise.colorspace, noise.color_range = colorspace, color_range
    random = np.random.default_rng(0)
    for plane in noise.planes:
        plane.update(random.bytes(plane.buffer_size))
    direct = VideoReformatter().reformat(noise, format="gbrp", threads=1).to_ndarray()
    return np.array_equal(direct[..., ::-1], VideoReformatter().reformat(noise, format="bgr24", threads=1).to_ndarray())
