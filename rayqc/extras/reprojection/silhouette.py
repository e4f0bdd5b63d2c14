"""Draws a robot as a pinhole camera sees it, and moves the camera until the drawing fits a mask."""

from collections.abc import Sequence
from math import ceil, floor
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from rayqc.extras.kinematics.transforms import Array, transform
from rayqc.measure.compiling import compiled

Mask = NDArray[np.uint8]
_NEAREST_M = 0.005
# Further than this, a camera that fits is as likely a wrong joint seen from elsewhere.
_MOST_MOVE_M, _MOST_TURN_RAD = 0.2, 0.3
_STEP = 0.004


@compiled
def _fill(pixels: Array, triangles: np.ndarray, mask: Mask) -> None:
    """OpenCV would leave a hole wherever two triangles overlap."""
    height, width = mask.shape
    for corners in triangles:
        ys = pixels[corners[0], 1], pixels[corners[1], 1], pixels[corners[2], 1]
        if np.isnan(ys[0] + ys[1] + ys[2]):
            continue
        for y in range(ceil(max(min(ys), 0)), floor(min(max(ys), height - 1)) + 1):
            left, right = np.inf, -np.inf
            for side in range(3):
                start, end = pixels[corners[side]], pixels[corners[side - 1]]
                if (start[1] - y) * (end[1] - y) <= 0 and start[1] != end[1]:
                    x = start[0] + (y - start[1]) * (end[0] - start[0]) / (end[1] - start[1])
                    left, right = min(left, x), max(right, x)
            if left < width and right >= 0:
                for column in range(ceil(max(left, 0)), floor(min(right, width - 1)) + 1):
                    mask[y, column] = 1


class Painter:
    def __init__(self, triangles: np.ndarray, camera_matrix: Array, size: tuple[int, int]) -> None:
        self._triangles, self._matrix, self._size = triangles, camera_matrix, size

    def draw(self, vertices: Array, camera: Array) -> Mask:
        """`camera` looks along its z axis, with x to the right and y down."""
        seen = (vertices - camera[:3, 3]) @ (camera[:3, :3] @ self._matrix.T)
        mask = np.zeros(self._size[::-1], np.uint8)
        _fill(seen[:, :2] / np.where(seen[:, 2:] > _NEAREST_M, seen[:, 2:], np.nan), self._triangles, mask)
        return mask

    def refine(self, frames: Sequence[Array], masks: Sequence[Mask], camera: Array) -> Array:
        """The camera nearby under which the drawings fit best. Coarse pictures first give the fit its reach."""

        def moved(change: Array) -> Array:
            return camera @ transform(Rotation.from_rotvec(change[3:]).as_matrix(), change[:3])

        def softened(pictures: Sequence[Mask], shrinking: int) -> Array:
            size = [max(2, side // shrinking) for side in self._size]
            small = (cv2.resize(mask.astype(np.float32), size, interpolation=cv2.INTER_AREA) for mask in pictures)
            return np.concatenate([cv2.GaussianBlur(picture, (0, 0), 1).ravel() for picture in small])

        def errors(change: Array, targets: Array, shrinking: int) -> Array:
            return softened([self.draw(vertices, moved(change)) for vertices in frames], shrinking) - targets

        def slopes(change: Array, *target: Any) -> Array:
            # Pixels are whole, so a step must be large enough to move an outline.
            rises = [errors(change + step, *target) - errors(change - step, *target) for step in np.eye(6) * _STEP]
            return np.transpose(rises) / (2 * _STEP)

        change, bound = np.zeros(6), np.repeat([_MOST_MOVE_M, _MOST_TURN_RAD], 3)
        for shrinking in (16, 4):
            arguments = (softened(masks, shrinking), shrinking)
            change = least_squares(errors, change, slopes, (-bound, bound), max_nfev=10, xtol=0.01, args=arguments).x
        return moved(change)


def overlap(first: Mask, second: Mask) -> float:
    """Intersection over union; NaN where neither shows a robot."""
    union = np.count_nonzero(first | second)
    return float(np.count_nonzero(first & second) / union) if union else np.nan
