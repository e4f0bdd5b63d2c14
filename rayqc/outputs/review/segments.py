"""A short range of a clip, as the page decodes it. Each frame is tied to its row here, so playback cannot drift."""

from bisect import bisect_left
from fractions import Fraction
from math import ceil

import av
import numpy as np
from msgspec import Struct

from rayqc.datasets.video.decoding import Video
from rayqc.datasets.video.thumbnails import as_jpeg, shrunk
from rayqc.outputs.review.footage import Film

_SEGMENT_S = 1
_MOST_PACKETS = 1000
# Few, so that the first one shows at once.
_PICTURES = 8
_PICTURE_SIDE, _PICTURE_QUALITY = 1280, 90
_CLIP_SIDE = 320
_CLIP_OPTIONS = {"deadline": "realtime", "cpu-used": "8", "crf": "16", "b": "400k", "lag-in-frames": "0"}


class Chunk(Struct, array_like=True):
    place: int
    """In `rows`."""
    is_keyframe: bool
    content: bytes


class Segment(Struct):
    start: int
    end: int
    """It has every picture that there is for the rows [start, end)."""
    rows: list[int]
    """Of each frame, in the order shown. Those of other episodes in the file lie outside [start, end)."""
    codec: str
    """As WebCodecs names it, or `jpeg`."""
    description: bytes | None
    chunks: list[Chunk]
    """In the order decoded."""


def segment_at(film: Film, row: int, *, as_pictures: bool) -> Segment:
    """The file's own packets where a browser may know the codec, and pictures otherwise."""
    video = film.pictures
    may_copy = not as_pictures and not film.is_depth and 0 <= row < film.length
    return (may_copy and isinstance(video, Video) and _copied(film, video, row)) or _as_pictures(film, row)


def _copied(film: Film, video: Video, row: int) -> Segment | None:
    if not (codec := _web_codec(video)):
        return None
    timeline, first, rows = video.timeline, film.window.first, film.window.frame_index
    position = first + int(np.searchsorted(rows, row))
    start = timeline.keyframe_before(position)
    following = bisect_left(timeline.keyframes, min(position + ceil(_SEGMENT_S * film.fps), first + len(rows)))
    end = timeline.keyframes[following] if following < len(timeline.keyframes) else len(timeline.pts)
    if end - start > _MOST_PACKETS:
        return None
    video.expect(start, end)
    if not (packets := video.standalone_packets(start, end)):
        return None
    numbered = np.r_[-1, rows, rows[-1] + 1][np.clip(np.arange(start, end + 1) - first + 1, 0, len(rows) + 1)].tolist()
    places = np.searchsorted(timeline.pts[start:end], [packet.pts or 0 for packet in packets]).tolist()
    chunks = [Chunk(place, packet.is_keyframe, bytes(packet)) for place, packet in zip(places, packets, strict=True)]
    return Segment(min(max(numbered[0], 0), row), numbered[-1], numbered[:-1], *codec, chunks)


def _web_codec(video: Video) -> tuple[str, bytes | None] | None:
    """Its name and description. A decoder takes the level from the stream, so the name only has to be valid."""
    context = video.stream.cctx
    name, setup = context.codec.canonical_name, context.extradata or b""
    if name == "h264" and setup[:1] == b"\1":
        return f"avc1.{setup[1:4].hex()}", setup
    if context.pix_fmt not in ("yuv420p", "yuvj420p"):
        return None
    if name == "hevc" and setup[:1] == b"\1":
        return "hvc1.1.6.L153.B0", setup
    known = {"av1": "av01.0.08M.08", "vp9": "vp09.00.41.08", "vp8": "vp8"}
    return (known[name], None) if name in known else None


def _as_pictures(film: Film, row: int) -> Segment:
    shown = {at: as_jpeg(each, _PICTURE_SIDE, _PICTURE_QUALITY) for at, each in film.shown(row, row + _PICTURES)}
    chunks = [Chunk(place, True, content) for place, content in enumerate(shown.values())]
    return Segment(row, row + _PICTURES, list(shown), "jpeg", None, chunks)


def small_clip(film: Film, start: int, end: int) -> Segment | None:
    """Encoded anew to go into a file, in the codec that every browser has."""
    encoder = av.VideoCodecContext.create("libvpx", "w")
    assert isinstance(encoder, av.VideoCodecContext)
    rows: list[int] = []
    packets = []
    for row, picture in film.shown(start, end):
        frame = av.VideoFrame.from_ndarray(shrunk(picture, _CLIP_SIDE), "bgr24")
        if not rows:
            encoder.width, encoder.height, encoder.pix_fmt = frame.width, frame.height, "yuv420p"
            encoder.time_base, encoder.thread_count, encoder.options = Fraction(1, 30), 1, {**_CLIP_OPTIONS}
        frame.pts = len(rows)
        rows.append(row)
        packets += encoder.encode(frame)
    if not rows:
        return None
    chunks = [Chunk(each.pts or 0, each.is_keyframe, bytes(each)) for each in packets + encoder.encode(None)]
    return Segment(start, end, rows, "vp8", None, chunks)
