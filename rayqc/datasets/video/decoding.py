"""Opens a video file, indexes its frames, and decodes ranges of them on one thread."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain, dropwhile, islice
from operator import attrgetter
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from rayqc.errors import BadFileError
from rayqc.storage.limits import MAX_PICTURE_PIXELS, MAX_PICTURE_SIDE
from rayqc.storage.reader import FileReader

# Playlist formats (HLS, concat, DASH) would make FFmpeg open other files and URLs.
_CONTAINER_OPTIONS = {"format_whitelist": "mov,matroska,avi,nut,ivf,mpegts", "protocol_whitelist": "none"}
DECODER_OPTIONS = {"max_pixels": MAX_PICTURE_PIXELS}


class Timeline(NamedTuple):
    """A file's frames in presentation order. A frame's position is its place in `pts`."""

    pts: NDArray[np.int64]
    keyframes: list[int]
    stored_frames: int
    """How many of them the file is long enough to hold."""
    step: float
    """The usual distance between frames, in ticks."""
    packets: NDArray[np.int64] | None = None
    """Each frame's first byte and size, if an index gives them. They are in decoding order."""

    def keyframe_before(self, position: int) -> int:
        place = bisect_right(self.keyframes, position)
        return self.keyframes[place - 1] if place else 0

    def keyframes_in(self, start: int, end: int) -> list[int]:
        return self.keyframes[bisect_left(self.keyframes, start) : bisect_left(self.keyframes, end)]


def check_picture_size(width: int, height: int) -> None:
    if max(width, height) > MAX_PICTURE_SIDE or width * height > MAX_PICTURE_PIXELS:
        raise BadFileError(
            f"its {width}x{height} pictures are past the limit of {MAX_PICTURE_PIXELS:,} pixels "
            f"and {MAX_PICTURE_SIDE:,} a side"
        )


class Video:
    def __init__(self, file: FileReader) -> None:
        self.file = file
        self._open()
        # FFmpeg's own rationals have 32 bits.
        self.time_base = Fraction(self.stream.time_base.num or 1, self.stream.time_base.den or 1)
        self.damage: dict[int, str] = {}
        """Why decoding failed, by position."""
        self._decoded: Iterator[tuple[int, av.VideoFrame]] | None = None
        self._held: tuple[int, av.VideoFrame] | None = None
        self._cursor = 0

    def _open(self) -> None:
        self.file.seek(0)
        try:
            self.container: InputContainer = av.open(
                self.file, "r", options=DECODER_OPTIONS, container_options=_CONTAINER_OPTIONS
            )
        except (av.FFmpegError, OSError) as error:
            self.file.raise_any_failure()
            cause = "it is empty" if not self.file.size else "it is no video, or its index is missing or damaged"
            raise BadFileError(cause) from error
        if not self.container.streams.video or self.container.streams.video[0].cctx is None:
            raise BadFileError("it has no video stream in a known codec")
        self.stream = self.container.streams.video[0]
        self.stream.cctx.thread_count = 1
        check_picture_size(self.stream.cctx.width, self.stream.cctx.height)
        self._is_at_start = True

    def close(self) -> None:
        self._decoded = self._held = None
        self.container.close()
        self.file.close()

    @cached_property
    def timeline(self) -> Timeline:
        pts, is_keyframe, packets = self._read_index() or (*self._scan_packets(), None)
        stored_frames = len(pts) if packets is None else int((packets.sum(1) <= self.file.size).sum())
        order = np.argsort(pts, kind="stable")
        pts = pts[order]
        steps = np.diff(pts)
        steps = steps[steps > 0]
        rate = self.stream.guessed_rate or 30
        step = float(np.median(steps)) if len(steps) else float(1 / (rate * self.time_base))
        return Timeline(pts, np.flatnonzero(is_keyframe[order]).tolist(), stored_frames, step, packets)

    def _read_index(self) -> tuple[NDArray[np.int64], NDArray[np.bool_], NDArray[np.int64]] | None:
        """An MP4's index gives every frame without reading the file, but in decoding order and time."""
        entries = self.stream.index_entries
        if "mp4" not in self.container.format.name or not 0 < len(entries) == self.stream.frames:
            return None
        columns = chain.from_iterable(map(attrgetter("timestamp", "flags", "pos", "size"), entries))
        index = np.fromiter(columns, np.int64).reshape(-1, 4)
        dts, flags, packets = index[:, 0], index[:, 1], index[:, 2:]
        steps = np.diff(dts)
        is_reordered = self.stream.cctx.has_b_frames or dts[0] != self.stream.start_time
        is_even = len(steps) > 0 and (steps == steps[0]).all() and self.stream.duration == len(dts) * steps[0]
        has_discarded_frames = (flags > 1).any()
        if has_discarded_frames or (is_reordered and not is_even):
            return None
        return dts - dts[0] + (self.stream.start_time or 0), flags == 1, packets

    def _scan_packets(self) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        shown = ((_time_of(packet), packet.is_keyframe) for packet in self._packets() if not packet.is_discard)
        pts, is_keyframe = np.fromiter(chain.from_iterable(shown), np.int64).reshape(-1, 2).T
        return pts, is_keyframe.astype(bool)

    def _packets(self) -> Iterator[av.Packet]:
        self._is_at_start = False
        # A demuxer that gives up has reached the end of what can be read; the frames left are missing.
        with suppress(av.FFmpegError, OSError, IndexError):
            yield from (packet for packet in self.container.demux(self.stream) if packet.size)
        self.file.raise_any_failure()

    def frames(self, start: int, end: int) -> Iterator[tuple[int, av.VideoFrame]]:
        """The frames at positions [start, end) that decode. Adjoining ranges continue without a seek."""
        if start >= end:
            return
        if self._decoded is None or not self.timeline.keyframe_before(start) <= self._cursor <= start:
            self._cursor, self._decoded, self._held = self.timeline.keyframe_before(start), None, None
        self.expect(self._cursor, end)
        self._decoded = self._decoded or self._decode(self._packets_from(self._cursor))
        while self._cursor < end:
            item, self._held = self._held or next(self._decoded, None), None
            if item is None or item[0] >= end:
                self._held, self._cursor = item, end
                break
            self._cursor = item[0] + 1
            if item[0] >= start:
                yield item

    def expect(self, start: int, end: int, *, more_follow: bool = False) -> None:
        """Has a store send the bytes of positions [start, end) at once, if the index says where they are."""
        if self.timeline.packets is not None and len(packets := self.timeline.packets[start:end]):
            self.file.expect(int(packets[0, 0]), int(packets[-1].sum()), more_follow=more_follow)

    def standalone_packets(self, start: int, end: int) -> list[av.Packet] | None:
        """The packets of positions [start, end), if they decode without any other."""
        if self.timeline.keyframe_before(start) != start or self.container.format.name == "avi":
            return None
        self._decoded, times = None, self.timeline.pts[start:end].tolist()
        from_start = dropwhile(lambda packet: _time_of(packet) != times[0], self._packets_from(start))
        packets = list(islice(from_start, len(times)))
        return packets if sorted(map(_time_of, packets)) == times and packets[0].is_keyframe else None

    def _packets_from(self, keyframe: int) -> Iterator[av.Packet]:
        pts = self.timeline.pts
        # Some containers land after the keyframe asked for; the one before it is then near enough.
        for target in (keyframe, self.timeline.keyframe_before(keyframe - 1)):
            if target == 0:
                break
            with suppress(av.FFmpegError, OSError):
                self.container.seek(int(pts[target]), stream=self.stream)
                packets = self._packets()
                first = next(packets, None)
                if first is None or _time_of(first) <= pts[keyframe]:
                    return chain([first] if first else [], packets)
        if not self._is_at_start:
            self.container.close()
            self._open()
        return self._packets()

    def _decode(self, packets: Iterator[av.Packet]) -> Iterator[tuple[int, av.VideoFrame]]:
        pts = self.timeline.pts.data
        decoder = self.stream.cctx
        # AVI stores no presentation times, so reordered frames can only be counted.
        is_counted = self.container.format.name == "avi" and decoder.has_b_frames
        following = -1
        for packet in chain(packets, [None]):
            if following < 0 and packet is not None:
                following = bisect_left(pts, _time_of(packet)) if is_counted else 0
            try:
                frames = decoder.decode(packet)
            except av.FFmpegError as error:
                if packet is not None:
                    self.damage[bisect_left(pts, _time_of(packet))] = error.strerror or "decoding failed"
                continue
            for frame in frames:
                position = following
                if not is_counted and frame.pts is not None:
                    if frame.pts < pts[max(0, following - 1)]:
                        continue
                    position = bisect_left(pts, frame.pts, following)
                if position >= len(pts):
                    return
                following = position + 1
                if frame.is_corrupt:
                    self.damage[position] = "the decoder had to conceal damaged data"
                else:
                    yield position, frame

    @property
    def declared_duration_s(self) -> float | None:
        """How long the header says the stream is, which a cut file still claims."""
        if self.stream.duration:
            return float(self.stream.duration * self.time_base)
        is_alone = len(self.container.streams) == 1
        return self.container.duration / av.time_base if self.container.duration and is_alone else None


def _time_of(packet: av.Packet) -> int:
    return packet.pts if packet.pts is not None else packet.dts or 0
