"""Applies faults to an episode's pictures and rows."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress, islice

import cv2
import numpy as np
from numpy.typing import NDArray

from rayqc.calibration.faults import KINDS, TWO_CAMERA_KINDS, Fault
from rayqc.datasets.video.encoding import Picture

Film = Callable[[int, str], Iterable[Picture]]
"""The untouched pictures of an episode and camera."""
Vectors = dict[str, NDArray[np.floating]]
"""Rows by dimensions, for each feature."""

_TREMBLE = 2e-4


def planted_pictures(film: Film, episode: int, camera: str, faults: Sequence[Fault]) -> Iterator[Picture]:
    pictures = iter(film(episode, camera))
    for fault in faults:
        if fault.episode_index != episode or KINDS[fault.kind].target == "file":
            continue
        if KINDS[fault.kind].target == "listing":
            pictures = compress(pictures, np.isin(np.arange(fault.end_frame), fault.kept_rows(fault.end_frame)))
        elif fault.kind in TWO_CAMERA_KINDS:
            if camera != fault.camera and (camera != fault.other_camera or fault.kind == "same-view"):
                continue
            other = fault.other_camera if camera == fault.camera else fault.camera
            pictures = _replaced(pictures, islice(film(episode, other or camera), fault.start_frame, None), fault)
        elif fault.other_episode is not None and fault.camera in (None, camera):
            pictures = _replaced(pictures, iter(film(fault.other_episode, camera)), fault)
        elif fault.camera == camera:
            pictures = _spoilt(pictures, fault)
    return pictures


def _replaced(pictures: Iterator[Picture], others: Iterator[Picture], fault: Fault) -> Iterator[Picture]:
    for index, picture in enumerate(pictures):
        is_replaced = fault.start_frame <= index < fault.end_frame
        yield cv2.resize(next(others), picture.shape[1::-1], interpolation=cv2.INTER_AREA) if is_replaced else picture


def _spoilt(pictures: Iterator[Picture], fault: Fault) -> Iterator[Picture]:
    first = shown = next(pictures)
    recent: deque[Picture] = deque(maxlen=1 + round(fault.amount) if fault.kind == "lag" else 1)
    for index, picture in enumerate(chain([first], pictures)):
        recent.append(picture)
        age = index - fault.start_frame
        if not fault.start_frame <= index < fault.end_frame:
            shown = picture
        elif fault.kind == "lag":
            shown = recent[0]
        elif fault.kind == "low-rate":
            shown = shown if age % max(1, round(fault.amount)) else picture
        elif fault.kind != "freeze":
            shown = _altered(picture, fault, age)
        yield shown


def _altered(picture: Picture, fault: Fault, age: int) -> Picture:
    match fault.kind:
        case "blur":
            return cv2.GaussianBlur(picture, (0, 0), max(fault.amount * picture.shape[1] / 640, 0.01))
        case "hunting":
            return _with_gain(picture, 1 - fault.amount if age % 2 else 1 + fault.amount)
        case "covered":
            # A finger on the lens: dim and reddish, with only a trace of the scene's light.
            glow = cv2.resize(cv2.resize(picture, (2, 2), interpolation=cv2.INTER_AREA), picture.shape[1::-1])
            return cv2.add(_with_gain(glow, 0.05), np.full_like(picture, (35, 45, 110)))
        case "torn":
            # A JPEG that lost bytes slides sideways from there on.
            kept, rest = np.split(picture, [len(picture) * 3 // 5])
            return np.concatenate([kept, np.roll(rest, rest.shape[1] // 4, 1)])
        case "green":
            # What a buffer that was left empty decodes to.
            return np.full_like(picture, (0, 135, 0))
        case "interleaved":
            return cv2.flip(picture, -1) if age % 2 else picture
        case "mirrored":
            return cv2.flip(picture, 1)
        case "turned":
            return cv2.resize(np.ascontiguousarray(np.rot90(picture, round(fault.amount))), picture.shape[1::-1])
        case "moved":
            shift = np.array([[1, 0, fault.amount * picture.shape[1]], [0, 1, 0]], np.float64)
            return cv2.warpAffine(picture, shift, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
        case "channel-swap":
            return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
    return _with_gain(picture, fault.amount)


def _with_gain(picture: Picture, gain: float) -> Picture:
    return cv2.LUT(picture, np.clip(np.rint(np.arange(256) * gain), 0, 255).astype(np.uint8))


def planted_rows(load: Callable[[int], Vectors], episode: int, faults: Sequence[Fault]) -> Vectors:
    vectors = {name: values.copy() for name, values in load(episode).items()}
    for fault in faults:
        span = slice(fault.start_frame, fault.end_frame)
        if fault.episode_index != episode:
            continue
        if fault.other_episode is not None and fault.camera is None:
            for name, values in load(fault.other_episode).items():
                vectors[name][span] = values[: fault.end_frame - fault.start_frame]
        elif fault.feature is not None:
            width = 2 if fault.kind == "order" else 1
            dimensions = slice(None) if fault.dimension is None else slice(fault.dimension, fault.dimension + width)
            _bend(vectors[fault.feature][:, dimensions], span, fault)
    return vectors


def _bend(values: NDArray[np.floating], span: slice, fault: Fault) -> None:
    match fault.kind:
        case "spike" | "step":
            values[span] += fault.amount * np.ptp(values, axis=0)
        case "stuck" | "no-grasp":
            values[span] = values[span][0]
        case "degrees" | "factor":
            values[span] *= fault.amount
        case "flip" | "sign":
            values[span] *= -1
        case "zero" | "offset":
            values[span] += fault.amount
        case "order":
            values[span] = values[span, ::-1].copy()
        case "gripper" | "polarity":
            values[span] = values.min(0) + values.max(0) - values[span]
        case "constant":
            values[span] = np.random.default_rng(0).normal(fault.amount, _TREMBLE, values[span].shape)
        case "filler":
            values[span] = 0
        case "action-shift":
            values[span] = values[np.clip(np.arange(len(values))[span] + round(fault.amount), 0, len(values) - 1)]
