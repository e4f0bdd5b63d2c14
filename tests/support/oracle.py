"""The seven metrics in plain OpenCV and NumPy."""

import cv2
import numpy as np


def seven_metrics(pictures):
    previous = None
    for picture in pictures:
        gray = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        largest = np.maximum(np.maximum(picture[..., 0], picture[..., 1]), picture[..., 2])
        gx, gy = cv2.Sobel(gray, cv2.CV_64F, 1, 0), cv2.Sobel(gray, cv2.CV_64F, 0, 1)
        difference = None if previous is None else cv2.absdiff(gray, previous)
        yield (
            gray.mean(),
            (largest < 20).mean(),
            (largest > 245).mean(),
            cv2.Laplacian(gray, cv2.CV_64F).var(),
            (gx * gx + gy * gy).mean(),
            np.nan if difference is None else difference.mean(),
            np.nan if difference is None else (difference > 3).mean(),
        )
        previous = gray
