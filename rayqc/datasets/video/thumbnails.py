"""Makes a frame small enough for a page or a request."""

from base64 import b64encode

import cv2
import numpy as np


def as_data_url(picture: np.ndarray, longest_side: int) -> str:
    height, width = picture.shape[:2]
    scale = min(1, longest_side / max(height, width))
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    _, jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 72])
    return f"data:image/jpeg;base64,{b64encode(jpeg.tobytes()).decode()}"
