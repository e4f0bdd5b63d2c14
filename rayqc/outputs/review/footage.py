"""Opens the clips of an audited dataset, and no other file."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

import cv2
import numpy as np

from rayqc.datasets.model import Source
from rayqc.datasets.video.clips import Pictures, as_picture, open_clip, read_frames, window_of
from rayqc.datasets.video.encoding import Picture
from rayqc.datasets.video.window import Window
from rayqc.errors import BadFileError
from rayqc.lake.sources import is_as_audited

# Reading the index of a shared file takes longer than a second of it takes to decode.
_FILES_KEPT_OPEN = 8


class Film(NamedTuple):
    """An open clip."""

    pictures: Pictures
    window: Window
    fps: float
    is_depth: bool
    length: int

    def shown(self, start: int, end: int) -> Iterator[tuple[int, Picture]]:
        """The rows of [start, end) that have a picture, each with it."""
        for row, frame in read_frames(self.pictures, self.window, start, end):
            if self.is_depth:
                depth = frame.to_ndarray(format="gray16le")
                gray = np.interp(depth, (depth.min(), depth.max()), (0, 255)).astype(np.uint8)
                yield row, np.asarray(cv2.applyColorMap(gray, cv2.COLORMAP_TURBO), np.uint8)
            else:
                yield row, as_picture(frame)


class Footage:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._clips = {(clip.episode_index, clip.camera): clip for clip in source.dataset.clips}
        self._depth_cameras = {camera.key for camera in source.dataset.cameras if camera.is_depth}
        self._idle: list[tuple[tuple[str, str], Pictures]] = []
        self._lock = Lock()

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop()[1].close()

    @contextmanager
    def film(self, episode: int, camera: str) -> Iterator[Film]:
        clip = self._clips.get((episode, camera))
        if clip is None or clip.path is None or clip.path not in self.source.files:
            raise BadFileError("its video is absent")
        key = (clip.path, camera)
        with self._lock:
            place = next((place for place, idle in enumerate(self._idle) if idle[0] == key), None)
            pictures = None if place is None else self._idle.pop(place)[1]
        # Another file's frames would be false evidence. A store is asked only once, since each look takes requests.
        if (pictures is None or self.source.root.is_local) and not is_as_audited(self.source, clip.path):
            if pictures:
                pictures.close()
            raise BadFileError(f"{clip.path} is gone or has changed since the audit")
        pictures = pictures or open_clip(self.source, clip)
        try:
            window = window_of(pictures, clip)
            filmed = int(window.frame_index[-1]) + 1 if len(window.frame_index) else 0
            yield Film(pictures, window, clip.fps, camera in self._depth_cameras, min(filmed, clip.length or filmed))
        except BaseException:
            pictures.close()
            raise
        with self._lock:
            self._idle.append((key, pictures))
            if len(self._idle) > _FILES_KEPT_OPEN:
                self._idle.pop(0)[1].close()
