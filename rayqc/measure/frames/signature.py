"""The few thumbnails by which episodes are compared with each other."""

from typing import Any

import av
import cv2
import numpy as np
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
        ends = {0: _levels(self._thumbnails[0]), rows - 1: _levels(self._thumbnails[-1])}
        return {
            "thumbnail": segments.on_rows(rows, ends),
            "still_thumbnail": segments.on_rows(rows, {0: _levels(np.median(self._thumbnails, axis=0))}),
            "rotation": np.ma.masked_array(np.full(rows, self._rotation), np.arange(rows) > 0),
        }


def _levels(thumbnail: NDArray[Any]) -> NDArray[np.uint8]:
    return np.rint(thumbnail).astype(np.uint8).ravel()
