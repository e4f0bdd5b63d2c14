"""Turns a decoded frame into blue, green and red planes with the values of PyAV's `bgr24`."""

from functools import cache

import av
import numpy as np
from av.video.reformatter import VideoReformatter


class PlanarConverter:
    def __init__(self) -> None:
        self._to_packed = VideoReformatter()
        self._to_planar = VideoReformatter()

    def convert(self, frame: av.VideoFrame) -> av.VideoFrame:
        """The frame as `gbrp`."""
        if not _is_direct_exact(frame.format.name, frame.width, frame.height, frame.colorspace, frame.color_range):
            frame = self._to_packed.reformat(frame, format="bgr24", threads=1)
        return self._to_planar.reformat(frame, format="gbrp", threads=1)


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
