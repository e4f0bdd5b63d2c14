"""Finds the robot in a picture with SAM 2, prompted by where it should be."""

import cv2
import numpy as np
import torch

from rayqc.extras.pretrained import pretrained
from rayqc.extras.reprojection.silhouette import Mask, overlap

_SIDE = 1024
_MEAN, _STD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
_POINTS = 6


def _inner_points(drawn: Mask) -> list[list[float]]:
    """Spread along the robot and deep inside it, so that they hit it even if the drawing is a little off."""
    depth = cv2.distanceTransform(np.pad(drawn, 1), cv2.DIST_L2, 3)[1:-1, 1:-1].copy()
    spacing = round(max(cv2.boundingRect(drawn)[2:]) / _POINTS) + 1
    points: list[list[float]] = []
    while len(points) < _POINTS and depth.any():
        place = cv2.minMaxLoc(depth)[3]
        cv2.circle(depth, place, spacing, 0, -1)
        points.append([place[0] + 0.5, place[1] + 0.5])
    return points


def segment(name: str, picture: np.ndarray, drawn: Mask) -> Mask:
    """Of the model's proposals, the one most like the drawing."""
    size = drawn.shape[::-1]
    scale = _SIDE / np.array(size)
    x, y, width, height = cv2.boundingRect(drawn)
    pixels = (cv2.resize(picture[..., ::-1], (_SIDE, _SIDE)) / 255 - _MEAN) / _STD
    points = np.array(_inner_points(drawn)) * scale
    with torch.inference_mode():
        found = pretrained("Sam2Model", name)(
            pixel_values=torch.from_numpy(pixels).float().permute(2, 0, 1)[None],
            input_points=torch.from_numpy(points).float()[None, None],
            input_labels=torch.ones(1, 1, len(points), dtype=torch.int),
            input_boxes=torch.from_numpy(np.array([[x, y], [x + width, y + height]]) * scale).float().reshape(1, 1, 4),
        )
    proposals = [(cv2.resize(scores, size) > 0).astype(np.uint8) for scores in found.pred_masks[0, 0].numpy()]
    return max(proposals, key=lambda mask: overlap(mask, drawn))
