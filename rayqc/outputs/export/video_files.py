"""Writes one camera's kept clips as videos: by packet where a cut is exact, else encoded again."""

import io
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np

from rayqc.datasets.lerobot.statistics import Statistics, of_pictures
from rayqc.datasets.lerobot.writer import video_feature
from rayqc.datasets.model import Clip, Feature, Source
from rayqc.datasets.video.clips import Pictures, as_picture, open_clip, read_frames, window_of
from rayqc.datasets.video.decoding import Video
from rayqc.datasets.video.encoding import ENCODINGS, Encoding, VideoJoiner, can_append, encode
from rayqc.datasets.video.window import Window
from rayqc.errors import BadFileError, RayqcError

_FRAMES_PER_SAMPLE = 75
_SAMPLES = (2, 12)
# Their keyframes need not reset the decoder, so one from the middle of a file is not joined to other footage.
_OPEN_CODECS = ("h264", "hevc")
_CLOSE_TO_SOURCE = {"av1": {"crf": "18"}, "h264": {"crf": "14"}, "hevc": {"crf": "14"}}
_MP4_CODECS = {*ENCODINGS, "mpeg4", "vp9", "mjpeg"}


class WrittenClip(NamedTuple):
    file: str | None
    """Its name, beside the stem that it was written with."""
    first_frame: int
    is_encoded_again: bool
    statistics: Statistics | None
    feature: dict[str, Any] | None


class _Files(ExitStack):
    """Starts a new file whenever the next packets cannot share a stream with those before."""

    def __init__(self, stem: Path, fps: float) -> None:
        super().__init__()
        self._stem, self._fps, self._count = stem, fps, 0
        self._format: object = None

    def append(self, stream: av.VideoStream, packets: list[av.Packet], *, joins: bool) -> tuple[str, int]:
        codec = stream.cctx
        stream_format = (codec.name, codec.extradata, codec.width, codec.height, codec.pix_fmt, codec.has_b_frames)
        if stream_format != self._format or not joins:
            self.close()
            self._count += 1
            self._format, self._path = stream_format, self._stem.with_suffix(f".{self._count}.mp4")
            self._joiner = self.enter_context(VideoJoiner(self._path, self._fps))
        first_frame = self._joiner.frames
        self._joiner.append_packets(stream, packets)
        return self._path.name, first_frame


def write_clips(stem: Path, source: Source, camera: Feature, clips: Sequence[Clip]) -> list[WrittenClip]:
    """Files are named after `stem`. Embedded pictures travel with their rows, and only get statistics here."""
    written = []
    with _Files(stem, source.dataset.fps) as files:
        for path, neighbours in groupby(clips, lambda clip: clip.path):
            in_file, copied_to = list(neighbours), 0
            try:
                with closing(open_clip(source, in_file[0])) as pictures:
                    for clip in in_file:
                        window = _whole_window(pictures, clip)
                        statistics = None if camera.is_depth else _sampled_statistics(pictures, window)
                        if isinstance(pictures, Video):
                            result = _write_clip(files, pictures, window, clip, camera, copied_to)
                            copied_to = 0 if result.is_encoded_again else window.first + len(window.frame_index)
                        else:
                            result = WrittenClip(None, 0, False, None, None)
                        written.append(result._replace(statistics=statistics))
            except (BadFileError, av.FFmpegError) as error:
                episode = clips[min(len(written), len(clips) - 1)].episode_index
                raise RayqcError(f"{source.root}/{path}: episode {episode} cannot be exported: {error}.") from error
    return written


def _whole_window(pictures: Pictures, clip: Clip) -> Window:
    """One frame for each row, without any surplus."""
    window, length = window_of(pictures, clip), clip.length or 0
    if not np.array_equal(window.frame_index[:length], np.arange(length)):
        raise BadFileError("some of its rows have no frame. Exclude it")
    return window._replace(frame_index=window.frame_index[:length])


def _sampled_statistics(pictures: Pictures, window: Window) -> Statistics:
    length, keyframes = len(window.frame_index), pictures.timeline.keyframes
    # A keyframe decodes by itself.
    inside = keyframes[bisect_left(keyframes, window.first) : bisect_left(keyframes, window.first + length)]
    candidates = inside or [window.first]
    count = int(np.clip(length // _FRAMES_PER_SAMPLE, *_SAMPLES))
    chosen = sorted({candidates[(2 * place + 1) * len(candidates) // (2 * count)] for place in range(count)})
    samples = [as_picture(frame) for at in chosen for _, frame in pictures.frames(at, at + 1)]
    if not samples:
        raise BadFileError("its frames do not decode. Exclude it")
    return of_pictures(samples)


def _write_clip(
    files: _Files, video: Video, window: Window, clip: Clip, camera: Feature, copied_to: int
) -> WrittenClip:
    length = len(window.frame_index)
    packets = video.standalone_packets(window.first, window.first + length)
    codec = video.stream.cctx
    name = codec.codec.canonical_name
    if packets and name in _MP4_CODECS and can_append(video.stream, packets):
        joins = name not in _OPEN_CODECS or window.first in (0, copied_to)
        path, first_frame = files.append(video.stream, packets, joins=joins)
        return WrittenClip(path, first_frame, False, None, _feature(video.stream, clip.fps))

    encoded = io.BytesIO()
    frames = (frame for _, frame in read_frames(video, window, 0, length))
    if encode(frames, clip.fps, _encoding_like(name, codec.pix_fmt, camera), encoded) != length:
        raise BadFileError("some of its frames do not decode. Exclude it")
    encoded.seek(0)
    with av.open(encoded, "r") as container:
        stream = container.streams.video[0]
        path, first_frame = files.append(stream, [p for p in container.demux(stream) if p.size], joins=True)
        return WrittenClip(path, first_frame, True, None, _feature(stream, clip.fps))


def _encoding_like(codec: str, pixel_format: str | None, camera: Feature) -> Encoding:
    usual = ENCODINGS.get(codec, ENCODINGS["h264"])
    options = usual.options | _CLOSE_TO_SOURCE.get(usual.codec, {})
    if camera.is_depth and codec == "hevc":
        options["x265-params"] += ":lossless=1"
    return usual._replace(
        options=options, pixel_format=pixel_format if codec in ENCODINGS and pixel_format else "yuv420p"
    )


def _feature(stream: av.VideoStream, fps: float) -> dict[str, Any]:
    codec = stream.cctx
    return video_feature(codec.width, codec.height, codec.codec.canonical_name, codec.pix_fmt or "", fps)
