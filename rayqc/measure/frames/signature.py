"""The few thumbnails by which episodes are compared with each other."""

from typing import Any

import av
import cv2
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rayqc.measure import segments
from rayqc.measure.frames.table import THUMBNAIL_SIDE
from rayqc.measure.table import evenly

_STILL_FRAMES = 15


class Signature:
    def __init__(self, start: int, end: int) -> None:
        self.positions = {start, end - 1, *evenly(range(start, end), _STILL_FRAMES)} if start < end else set()
        self._thumbnails: list[NDArray[Any]] = []
        self._rotation = 0

    def add(self, frame: av.VideoFrame, blocks: NDArray[np.float32]) -> None:
        self._thumbnails.append(cv2.resize(blocks, (THUMBNAIL_SIDE, THUMBNAIL_SIDE), interpolation=cv2.INTER_AREA))
        self._rotation = frame.rotation % 360

    def columns(self, rows: int) -> dict[str, Any]:
        if not self._thumbnails:
            return {}
        ends = {0: self._thumbnails[0], rows - 1: self._thumbnails[-1]}
        return {
            "thumbnail": _sparse(rows, ends),
            "still_thumbnail": _sparse(rows, {0: np.median(self._thumbnails, axis=0)}),
            "rotation": np.ma.masked_array(np.full(rows, self._rotation), np.arange(rows) > 0),
        }


def _sparse(rows: int, thumbnails: dict[int, NDArray[Any]]) -> pa.Array:
    lengths = np.zeros(rows, np.int64)
    lengths[list(thumbnails)] = THUMBNAIL_SIDE**2
    values = np.rint(list(thumbnails.values())).astype(np.uint8).ravel()
    return segments.lists(lengths, pa.array(values), lengths == 0)
