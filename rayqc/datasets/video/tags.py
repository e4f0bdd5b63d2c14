"""What a video says about how to show its pixels."""

from fractions import Fraction
from typing import NamedTuple, Self

import av
import numpy as np


class Tags(NamedTuple):
    color_range: int
    colorspace: int
    color_trc: int
    color_primaries: int
    pixel_aspect: Fraction | None
    display_matrix: tuple[int, ...] | None
    """Its rotation and mirroring."""

    @classmethod
    def of(cls, stream: av.VideoStream, frame: av.VideoFrame) -> Self:
        matrix, aspect = frame.side_data.get("DISPLAYMATRIX"), stream.sample_aspect_ratio
        return cls(
            frame.color_range,
            frame.colorspace,
            frame.color_trc,
            frame.color_primaries,
            Fraction(aspect.num, aspect.den) if aspect else None,
            tuple(np.frombuffer(bytes(matrix), np.int32).tolist()) if matrix else None,
        )

    def put_on(self, stream: av.VideoStream) -> None:
        codec = stream.cctx
        codec.color_range, codec.colorspace, codec.color_trc, codec.color_primaries = self[:4]
        if self.pixel_aspect:
            codec.sample_aspect_ratio = self.pixel_aspect
        if self.display_matrix:
            stream.set_display_matrix(self.display_matrix)
