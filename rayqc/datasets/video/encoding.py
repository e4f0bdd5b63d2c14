"""Encodes episodes and joins them into one file by packet copy, as LeRobot does."""

import io
import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from math import inf
from pathlib import Path
from typing import NamedTuple, Self

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from rayqc.datasets.video.priority import keeping_priority
from rayqc.datasets.video.sound import Track
from rayqc.datasets.video.tags import Tags

Picture = NDArray[np.uint8]
"""Height by width by blue, green, red."""


class Encoding(NamedTuple):
    codec: str
    encoder: str
    pixel_format: str
    options: dict[str, str]
    tags: Tags | None = None


# With AVX-512, x264 otherwise gives other bytes each time.
_REPEATABLE = {"x264-params": "cpu-independent=1"}

ENCODINGS = {
    # LeRobot's default, and its settings with the other codecs that it offers.
    "av1": Encoding("av1", "libsvtav1", "yuv420p", {"g": "2", "crf": "30", "preset": "12"}),
    "h264": Encoding("h264", "libx264", "yuv420p", {"g": "2", "crf": "30"} | _REPEATABLE),
    "hevc": Encoding("hevc", "libx265", "yuv420p", {"g": "2", "crf": "30", "x265-params": "log-level=none"}),
    # What most other recorders write: x264's own defaults, with B-frames and a keyframe every 250.
    "h264-long": Encoding("h264", "libx264", "yuv420p", {"crf": "23", "preset": "fast"} | _REPEATABLE),
    "ffv1": Encoding("ffv1", "ffv1", "bgr0", {"g": "1"}),
}


# No common encoder shows a frame more than this many places before it is decoded.
_REORDER_DELAY = 2


def frame_rate(fps: float) -> Fraction:
    ntsc = Fraction(round(fps * 1.001) * 1000, 1001)
    return ntsc if fps != round(fps) and abs(ntsc - fps) < 1e-6 else Fraction(fps).limit_denominator(1000)


def encode(
    pictures: Iterable[Picture | av.VideoFrame], fps: float, encoding: Encoding, target: Path | io.BytesIO
) -> int:
    """Writes one stream that starts on a keyframe, and returns its frame count."""
    os.environ.setdefault("SVT_LOG", "0")
    is_mp4 = isinstance(target, io.BytesIO) or target.suffix.lower() == ".mp4"
    options = {"movflags": "faststart"} if is_mp4 and isinstance(target, Path) else {}
    frames = (av.VideoFrame.from_ndarray(each, "bgr24") if isinstance(each, np.ndarray) else each for each in pictures)
    if (first := next(frames, None)) is None:
        return 0
    rate, reformatter, count = frame_rate(fps), VideoReformatter(), 0
    with av.open(target, "w", format="mp4" if is_mp4 else None, options=options) as container:
        stream = container.add_stream(encoding.encoder, rate, options=encoding.options)
        assert isinstance(stream, av.VideoStream)
        codec, step = stream.cctx, 1 / rate
        codec.width, codec.height, codec.pix_fmt = first.width, first.height, encoding.pixel_format
        # x264's output depends on its thread count, and planted faults must repeat exactly.
        codec.thread_count = 1
        if encoding.tags:
            encoding.tags.put_on(stream)
        with keeping_priority():
            container.start_encoding()
        for picture in chain([first], frames):
            frame = reformatter.reformat(picture, codec.width, codec.height, encoding.pixel_format, threads=1)
            frame.pts, frame.time_base, frame.pict_type = count, step, av.video.frame.PictureType.NONE
            container.mux(stream.encode(frame))
            count += 1
        container.mux(stream.encode(None))
    return count


def _delay(stream: av.VideoStream) -> int:
    return _REORDER_DELAY if stream.cctx.has_b_frames else 0


def _shown_as(packets: list[av.Packet]) -> list[int]:
    return np.argsort(np.argsort([packet.pts or 0 for packet in packets], kind="stable")).tolist()


def can_append(stream: av.VideoStream, packets: list[av.Packet]) -> bool:
    return max(place - shown for place, shown in enumerate(_shown_as(packets))) <= _delay(stream)


class VideoJoiner:
    """Appends runs of packets to an MP4, with frame n at exactly n / fps."""

    def __init__(self, path: Path, fps: float, tags: Tags | None = None) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._rate, self._tags = frame_rate(fps), tags
        self._container = av.open(str(path), "w", format="mp4", options={"movflags": "faststart"})
        self._stream: av.VideoStream | None = None
        self.frames = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._container.close()

    def append_pictures(self, pictures: Iterable[Picture | av.VideoFrame], encoding: Encoding) -> None:
        encoded = io.BytesIO()
        if encode(pictures, float(self._rate), encoding, encoded):
            encoded.seek(0)
            with av.open(encoded, "r") as container:
                stream = container.streams.video[0]
                self.append_packets(stream, [packet for packet in container.demux(stream) if packet.size])

    def append_packets(self, source: av.VideoStream, packets: list[av.Packet], tracks: Sequence[Track] = ()) -> None:
        """`packets` start on a keyframe and refer to no frame outside them. Every run has the same kinds of track."""
        if self._stream is None:
            self._stream = self._container.add_stream_from_template(source, opaque=True)
            self._stream.time_base = Fraction(1, self._rate.numerator * (1 if self._rate.numerator > 10_000 else 512))
            if self._tags:
                self._tags.put_on(self._stream)
            # Every run shares one delay, so that decoding times keep rising across the joins.
            self._delay = _delay(source)
            self._sound = [self._container.add_stream_from_template(track.stream, opaque=True) for track in tracks]
            self._sound_ends = [-inf] * len(tracks)
        shown_as = _shown_as(packets)
        for place, packet in enumerate(packets):
            packet.stream, packet.time_base, packet.duration = self._stream, 1 / self._rate, 1
            packet.pts, packet.dts = self.frames + shown_as[place], self.frames + place - self._delay
            self._container.mux(packet)
        for number, track in enumerate(tracks):
            self._append_sound(number, track)
        self.frames += len(packets)

    def _append_sound(self, number: int, track: Track) -> None:
        tick = track.stream.time_base
        offset = round(self.frames / self._rate * tick.den / tick.num)
        for packet in track.packets:
            time = (packet.pts or 0) + offset
            if (time_s := time * tick.num / tick.den) > self._sound_ends[number]:
                packet.stream, packet.pts, packet.dts = self._sound[number], time, time
                self._container.mux(packet)
                self._sound_ends[number] = time_s
