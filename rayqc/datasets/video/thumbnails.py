"""Makes a frame small enough for a page or a request."""

from base64 import b64encode

import cv2
import numpy as np


def shrunk(picture: np.ndarray, longest_side: int) -> np.ndarray:
    height, width = picture.shape[:2]
    scale = min(1, longest_side / max(height, width))
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def as_jpeg(picture: np.ndarray, longest_side: int, quality: int = 72) -> bytes:
    return cv2.imencode(".jpg", shrunk(picture, longest_side), [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def as_data_url(picture: np.ndarray, longest_side: int) -> str:
    return f"data:image/jpeg;base64,{b64encode(as_jpeg(picture, longest_side)).decode()}"
