"""Draws a cluttered table as a fixed camera above it and a camera on each wrist see it."""

from collections.abc import Iterator

import cv2
import numpy as np

from rayqc.calibration.demo.motion import JOINTS, SIDES, Signal
from rayqc.datasets.video.encoding import Picture

_TABLE_SIZE = (1200, 900)
_BASES = {"left": (330, 800), "right": (870, 800)}
_LINKS = (200, 150, 70)
_WRIST_VIEW_WIDTH = 400
_SENSOR_NOISE = 2


class Scene:
    def __init__(self, random: np.random.Generator, size: tuple[int, int]) -> None:
        self._size = size
        self._table = _draw_table(random)
        self._from_above = cv2.resize(self._table, size, interpolation=cv2.INTER_AREA)
        self._noise = random.integers(0, 2 * _SENSOR_NOISE + 1, (7, size[1], size[0], 3), np.uint8)

    def film(self, camera: str, state: Signal) -> Iterator[Picture]:
        """`camera` is `top` or one of SIDES."""
        for index, row in enumerate(state):
            arms = dict(zip(SIDES, row.reshape(2, JOINTS + 1), strict=True))
            picture = self._wrist_view(camera, arms[camera]) if camera in arms else self._top_view(arms)
            yield cv2.add(picture, self._noise[index % len(self._noise)])

    def _top_view(self, arms: dict[str, Signal]) -> Picture:
        picture = self._from_above.copy()
        scale = np.array(self._size) / _TABLE_SIZE
        for side, joints in arms.items():
            # Four fractional bits keep slow motion smooth.
            points = np.rint(_skeleton(side, joints) * scale * 16).astype(np.int32)
            for colour, thickness in (((40, 40, 45), 44), ((225, 225, 220), 30)):
                cv2.polylines(picture, [points], False, colour, max(1, round(thickness * scale[0])), cv2.LINE_AA, 4)
        return picture

    def _wrist_view(self, side: str, joints: Signal) -> Picture:
        width, height = self._size
        hand = _skeleton(side, joints)[-1] + np.array([0, 260 * joints[3]])
        zoom = width / _WRIST_VIEW_WIDTH * (1 + 0.25 * joints[4])
        view = cv2.getRotationMatrix2D(tuple(hand), 20 * joints[5], zoom)
        view[:, 2] += np.array([width / 2, height / 2]) - hand
        picture = cv2.warpAffine(self._table, view, self._size, borderMode=cv2.BORDER_REFLECT)
        for direction in (-1, 1):
            x = width * (0.5 + direction * (0.04 + 0.14 * joints[JOINTS]))
            finger = np.array([(x - width / 30, height), (x, 0.8 * height), (x + width / 30, height)])
            cv2.fillConvexPoly(picture, np.rint(finger * 16).astype(np.int32), (35, 35, 40), cv2.LINE_AA, 4)
        return picture


def _skeleton(side: str, joints: Signal) -> Signal:
    bend = 1 if side == "left" else -1
    angles = np.cumsum(joints[:3] + np.array([-np.pi / 2 - 0.4 * bend, 0.8 * bend, 0]))
    links = np.column_stack([np.cos(angles), np.sin(angles)]) * np.array(_LINKS)[:, None]
    return np.cumsum(np.vstack([_BASES[side], links]), axis=0)


def _draw_table(random: np.random.Generator) -> Picture:
    grain = cv2.resize(random.normal(0, 7, (150, 30, 1)).astype(np.float32), _TABLE_SIZE, interpolation=cv2.INTER_CUBIC)
    table = np.clip(np.array([105, 140, 170], np.float32) + grain[..., None], 0, 255).astype(np.uint8)
    for _ in range(170):
        centre, size = random.uniform((0, 0), _TABLE_SIZE), random.uniform(14, 70, 2)
        shape = (tuple(centre), tuple(size), random.uniform(0, 180))
        colour = random.integers(45, 225, 3).tolist()
        if random.random() < 0.5:
            cv2.ellipse(table, shape, colour, -1, cv2.LINE_AA)
        else:
            cv2.fillConvexPoly(table, cv2.boxPoints(shape).astype(np.int32), colour, cv2.LINE_AA)
    return table
