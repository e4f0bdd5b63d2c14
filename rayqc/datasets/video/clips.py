"""Opens the pictures of a clip, be they in a video or in a data file."""

from collections.abc import Iterable, Iterator
from contextlib import closing

import av
import numpy as np
from numpy.typing import NDArray

from rayqc.datasets.files import open_file
from rayqc.datasets.model import Clip, Source
from rayqc.datasets.video.decoding import Video
from rayqc.datasets.video.images import EmbeddedImages
from rayqc.datasets.video.window import Window, find_window
from rayqc.errors import BadFileError
from rayqc.storage.reader import FileReader

Pictures = Video | EmbeddedImages


def open_pictures(file: FileReader, clip: Clip) -> Pictures:
    return EmbeddedImages(file, clip.camera, clip.fps) if (clip.path or "").endswith(".parquet") else Video(file)


def window_of(pictures: Pictures, clip: Clip) -> Window:
    span = pictures.span_s(clip.episode_index) if isinstance(pictures, EmbeddedImages) else (clip.from_s, clip.end_s)
    return find_window(pictures.timeline, pictures.time_base, *span, clip.length, clip.fps)


def open_clip(source: Source, clip: Clip) -> Pictures:
    if clip.path is None or clip.path not in source.files:
        raise BadFileError(f"the video of {clip.camera} in episode {clip.episode_index} is absent")
    return open_pictures(open_file(source.root, clip.path, source.files[clip.path]), clip)


def as_picture(frame: av.VideoFrame) -> NDArray[np.uint8]:
    """Height by width by blue, green, red."""
    return np.asarray(frame.to_ndarray(format="bgr24"), np.uint8)


def read_frames(pictures: Pictures, window: Window, start: int, end: int) -> Iterator[tuple[int, av.VideoFrame]]:
    """The frames of rows [start, end), each with its row."""
    first, last = (window.first + np.searchsorted(window.frame_index, [start, end])).tolist()
    for position, frame in pictures.frames(first, last):
        yield int(window.frame_index[position - window.first]), frame


def read_pictures(file: FileReader, clip: Clip, rows: Iterable[int]) -> dict[int, NDArray[np.uint8]]:
    """Those of a few rows that have one."""
    with closing(open_pictures(file, clip)) as pictures:
        window = window_of(pictures, clip)
        found = (pair for row in sorted(set(rows)) for pair in read_frames(pictures, window, row, row + 1))
        return {row: as_picture(frame) for row, frame in found}


def read_clip(source: Source, clip: Clip, start: int = 0, end: int | None = None) -> Iterator[av.VideoFrame]:
    """One frame for each row, or an error."""
    end = (clip.length or 0) if end is None else end
    expected = start
    try:
        with closing(open_clip(source, clip)) as pictures:
            for row, frame in read_frames(pictures, window_of(pictures, clip), start, end):
                if row != expected:
                    break
                expected += 1
                yield frame
    except BadFileError as error:
        raise BadFileError(f"{source.root}/{clip.path} cannot be read: {error}.") from error
    if expected < end:
        raise BadFileError(
            f"{source.root}/{clip.path} has no frame for row {expected} of episode {clip.episode_index}."
        )
