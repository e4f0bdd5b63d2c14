"""Writes one camera's kept clips as videos: by packet where a cut is exact, else encoded again."""

import io
import threading
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorRange
from numpy.typing import NDArray

from rayqc.datasets.lerobot.statistics import Statistics, histogram_of, of_histogram
from rayqc.datasets.lerobot.writer import video_feature
from rayqc.datasets.model import Clip, Feature, Source
from rayqc.datasets.video.clips import Pictures, as_picture, open_clip, window_of
from rayqc.datasets.video.decoding import Video
from rayqc.datasets.video.encoding import ENCODINGS, Encoding, VideoJoiner, can_append, encode
from rayqc.datasets.video.sound import Track, read_tracks
from rayqc.datasets.video.tags import Tags
from rayqc.errors import BadFileError, RayqcError
from rayqc.outputs.export.dataset.pictures import exchanged_frame, in_colours
from rayqc.outputs.export.dataset.pieces import Piece

# Their keyframes need not reset the decoder, so one from the middle of a file is not joined to other footage.
_OPEN_CODECS = ("h264", "hevc")
_CLOSE_TO_SOURCE = {
    # SVT-AV1's temporal filter blends neighbouring pictures, and its fastest presets repeat one that changed little.
    "av1": {"crf": "14", "preset": "10", "svtav1-params": "enable-tf=0"},
    "h264": {"crf": "14"},
    "hevc": {"crf": "14"},
}
_MP4_CODECS = {*ENCODINGS, "mpeg4", "vp9", "mjpeg"}
_MP4_AUDIO = {"aac", "mp3", "opus", "flac", "alac", "ac3", "eac3", "pcm_s16le", "pcm_s24le", "pcm_f32le"}
_MAX_SOUND_DRIFT = 0.02
_BT_601 = 6

_last_file = threading.local()


class WrittenClip(NamedTuple):
    statistics: Statistics | None
    file: str | None = None
    """Its name, beside the stem that it was written with."""
    first_frame: int = 0
    is_encoded_again: bool = False
    feature: dict[str, Any] | None = None
    lost: str | None = None
    """What else its file had for it, and why that is not carried over."""


class WrittenClips(NamedTuple):
    clips: list[WrittenClip]
    histogram: NDArray[np.float64]
    """Of them all, weighted by frames."""


class _Files(ExitStack):
    """Starts a new file whenever the next packets cannot share its streams with those before."""

    def __init__(self, stem: Path, fps: float) -> None:
        super().__init__()
        self._stem, self._fps, self._count = stem, fps, 0
        self._format: object = None

    def append(
        self, stream: av.VideoStream, packets: list[av.Packet], tags: Tags, tracks: list[Track], *, joins: bool
    ) -> WrittenClip:
        codec = stream.cctx
        stream_format = (codec.name, codec.extradata, codec.width, codec.height, codec.pix_fmt, codec.has_b_frames)
        file_format = (stream_format, tags, [track.format for track in tracks])
        if file_format != self._format or not joins:
            self.close()
            self._count += 1
            self._format, self._path = file_format, self._stem.with_suffix(f".{self._count}.mp4")
            self._joiner = self.enter_context(VideoJoiner(self._path, self._fps, tags))
        first_frame = self._joiner.frames
        self._joiner.append_packets(stream, packets, tracks)
        feature = video_feature(codec.width, codec.height, codec.codec.canonical_name, codec.pix_fmt or "", self._fps)
        feature["info"]["has_audio"] = bool(tracks)
        return WrittenClip(None, self._path.name, first_frame, feature=feature)


def write_clips(
    stem: Path, source: Source, camera: Feature, clips: Sequence[Clip], pieces: Sequence[Piece], samples: int
) -> WrittenClips:
    """Files are named after `stem`. Embedded pictures travel with their rows, and only get statistics here.

    Those come from `samples` frames of each clip.
    """
    written: list[WrittenClip] = []
    histogram = np.zeros((3, 256))
    with _Files(stem, source.dataset.fps) as files:
        for path, neighbours in groupby(zip(clips, pieces, strict=True), lambda pair: pair[0].path):
            in_file = list(neighbours)
            try:
                with closing(_Excerpts(source, in_file[0][0], camera, files)) as excerpts:
                    for clip, piece in in_file:
                        result, shares = excerpts.write(clip, piece, samples)
                        written.append(result)
                        histogram += shares * piece.length
            except (BadFileError, av.FFmpegError) as error:
                episode = clips[min(len(written), len(clips) - 1)].episode_index
                raise RayqcError(f"{source.root}/{path}: episode {episode} cannot be exported: {error}.") from error
    return WrittenClips(written, histogram)


class _Excerpts:
    """Takes pieces out of one source file."""

    def __init__(self, source: Source, clip: Clip, camera: Feature, files: _Files) -> None:
        self._pictures = open_clip(source, clip)
        if isinstance(self._pictures, Video):
            _share_timeline(self._pictures, (source.root.url, clip.path, source.files[clip.path or ""]))
        has_sound = isinstance(self._pictures, Video) and self._pictures.container.streams.audio
        # Reading sound would move the pictures' read position.
        self._sound = open_clip(source, clip) if has_sound else None
        self._camera, self._files, self._copied_to = camera, files, 0

    def close(self) -> None:
        for opened in filter(None, (self._pictures, self._sound)):
            opened.close()

    def write(self, clip: Clip, piece: Piece, sample_count: int) -> tuple[WrittenClip, NDArray[np.float64]]:
        pictures, is_exchanged = self._pictures, clip.camera in piece.edits.exchanged_channels
        positions = _positions(pictures, clip, piece.picture_rows(clip.camera))
        samples = _samples(pictures, int(positions[0]), int(positions[-1]) + 1, sample_count)
        shares = histogram_of([as_picture(frame) for frame in samples])[:: -1 if is_exchanged else 1]
        written = WrittenClip(None)
        if isinstance(pictures, Video):
            written = self._write_video(pictures, positions, Tags.of(pictures.stream, samples[0]), clip, is_exchanged)
        return written._replace(
            statistics=None if self._camera.is_depth else of_histogram(shares, piece.length)
        ), shares

    def _write_video(
        self, video: Video, positions: NDArray[np.int64], tags: Tags, clip: Clip, is_exchanged: bool
    ) -> WrittenClip:
        first, end = int(positions[0]), int(positions[-1]) + 1
        tracks, lost = self._tracks(video, first, end, len(positions) / clip.fps)
        name, is_unchanged = (
            video.stream.cctx.codec.canonical_name,
            not is_exchanged and (np.diff(positions) == 1).all(),
        )
        packets = video.standalone_packets(first, end) if is_unchanged and name in _MP4_CODECS else None
        if packets and can_append(video.stream, packets):
            joins, self._copied_to = name not in _OPEN_CODECS or first in (0, self._copied_to), end
            return self._files.append(video.stream, packets, tags, tracks, joins=joins)._replace(lost=lost)

        self._copied_to, encoded = 0, io.BytesIO()
        frames = _frames_at(video, positions)
        frames = map(exchanged_frame, frames) if is_exchanged else frames
        if name not in ENCODINGS and (pixels := video.stream.cctx.format) and pixels.is_rgb:
            tags = tags._replace(color_range=ColorRange.MPEG, colorspace=_BT_601)
            frames = (in_colours(frame, "yuv420p", tags.colorspace, tags.color_range) for frame in frames)
        encoding = _encoding_like(name, video.stream.cctx.pix_fmt, self._camera, tags)
        if encode(frames, clip.fps, encoding, encoded) != len(positions):
            raise BadFileError("some of its frames do not decode. Exclude it")
        encoded.seek(0)
        with av.open(encoded, "r") as container:
            stream = container.streams.video[0]
            written = self._files.append(
                stream, [p for p in container.demux(stream) if p.size], tags, tracks, joins=True
            )
            return written._replace(is_encoded_again=True, lost=lost)

    def _tracks(self, video: Video, first: int, end: int, length_s: float) -> tuple[list[Track], str | None]:
        streams = video.container.streams
        lost = "streams other than its first video and its audio" if len(streams) > 1 + len(streams.audio) else None
        if not isinstance(self._sound, Video):
            return [], lost
        if any(each.cctx is None or each.cctx.codec.canonical_name not in _MP4_AUDIO for each in streams.audio):
            return [], "audio in a codec that MP4 cannot hold"
        pts, step = video.timeline.pts, Fraction(video.timeline.step)
        start_s, end_s = int(pts[first]) * video.time_base, (int(pts[end - 1]) + step) * video.time_base
        if abs(end_s - start_s - length_s) > max(_MAX_SOUND_DRIFT * length_s, float(step * video.time_base)):
            return [], "audio that would be out of step with the retimed pictures"
        return read_tracks(self._sound.container, start_s, end_s), lost


def _share_timeline(video: Video, identity: object) -> None:
    """A long file is shared by many jobs, and reading its index in each would take quadratic time."""
    known, timeline = getattr(_last_file, "indexed", (None, None))
    if known == identity and timeline:
        video.timeline = timeline
    _last_file.indexed = identity, video.timeline


def _positions(pictures: Pictures, clip: Clip, rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where the file has the frame of each row."""
    window = window_of(pictures, clip)
    if not np.isin(rows, window.frame_index).all():
        raise BadFileError("some of its rows have no frame. Exclude it")
    return window.first + np.searchsorted(window.frame_index, rows)


def _frames_at(video: Video, positions: NDArray[np.int64]) -> Iterator[av.VideoFrame]:
    first = int(positions[0])
    times = np.bincount(positions - first)
    for position, frame in video.frames(first, first + len(times)):
        yield from [frame] * times[position - first]


def _samples(pictures: Pictures, first: int, end: int, count: int) -> list[av.VideoFrame]:
    keyframes = pictures.timeline.keyframes
    # A keyframe decodes by itself.
    candidates = keyframes[bisect_left(keyframes, first) : bisect_left(keyframes, end)] or [first]
    chosen = sorted({candidates[(2 * place + 1) * len(candidates) // (2 * count)] for place in range(count)})
    samples = [frame for at in chosen for _, frame in pictures.frames(at, at + 1)]
    if not samples:
        raise BadFileError("its frames do not decode. Exclude it")
    return samples


def _encoding_like(codec: str, pixel_format: str | None, camera: Feature, tags: Tags) -> Encoding:
    usual = ENCODINGS.get(codec, ENCODINGS["h264"])
    options = usual.options | _CLOSE_TO_SOURCE.get(usual.codec, {})
    if camera.is_depth and codec == "hevc":
        options["x265-params"] += ":lossless=1"
    pixel_format = pixel_format if codec in ENCODINGS and pixel_format else "yuv420p"
    return usual._replace(options=options, pixel_format=pixel_format, tags=tags)
