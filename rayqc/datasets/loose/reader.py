"""Reads videos that come with no metadata: one file, or a folder of them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import product
from statistics import median_low
from typing import NamedTuple

from rayqc.datasets.files import is_lfs_pointer, open_file
from rayqc.datasets.loose.arrangement import arrange
from rayqc.datasets.model import LOOSE, Clip, Dataset, Episode, Feature, Source
from rayqc.datasets.video.decoding import Video
from rayqc.errors import BadFileError, LimitError
from rayqc.storage.limits import MAX_EPISODE_ROWS, MAX_EPISODES, MAX_FPS, MIN_FPS
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location

DEFAULT_CAMERA = "video"
_FPS_OF_UNREADABLE = 30.0


class _Probe(NamedTuple):
    length: int | None = None
    fps: float = _FPS_OF_UNREADABLE
    from_s: float = 0.0
    size: tuple[int, int] | None = None


def read_loose(
    name: str,
    source: Location,
    root: Location,
    files: dict[str, FileInfo],
    camera: str | None,
    first_episode: int | None,
) -> Source:
    if len(files) > MAX_EPISODES:
        raise LimitError(f"{source} holds more than the limit of {MAX_EPISODES:,} videos without metadata.")
    present = {path: info for path, info in files.items() if not is_lfs_pointer(root, path, info)}
    with ThreadPoolExecutor(8) as pool:
        probes = dict(zip(files, pool.map(lambda path: _probe(root, path, present.get(path)), files), strict=True))
    durations_s = {path: (probe.length or 0) / probe.fps for path, probe in probes.items()}
    paths = arrange(durations_s, camera or DEFAULT_CAMERA, first_episode)
    cameras = {key: Feature(key, "video", None) for _, key in paths}
    numbers, clips = sorted({number for number, _ in paths}), []
    for number, key in product(numbers, cameras):
        path = paths.get((number, key))
        probe = probes[path] if path else _Probe()
        clips.append(Clip(number, key, path, path in present, probe.length, probe.fps, probe.from_s))
        if probe.size:
            cameras[key].width, cameras[key].height = probe.size
    fps = median_low([clip.fps for clip in clips if clip.length] or [_FPS_OF_UNREADABLE])
    lengths = dict.fromkeys(numbers, 0)
    for clip in clips:
        lengths[clip.episode_index] = max(lengths[clip.episode_index], round((clip.length or 0) * fps / clip.fps))
    episodes = [Episode(number, length or None) for number, length in lengths.items()]
    dataset = Dataset(name, source.url, LOOSE, fps, features=list(cameras.values()), episodes=episodes, clips=clips)
    return Source(dataset, root, present)


def _probe(root: Location, path: str, info: FileInfo | None) -> _Probe:
    # The pass over the containers reports a bad file.
    with suppress(BadFileError):
        if info:
            with closing(Video(open_file(root, path, info))) as video:
                return _describe(video)
    return _Probe()


def _describe(video: Video) -> _Probe:
    timeline = video.timeline
    if not len(timeline.pts):
        return _Probe()
    # The header's rate is exact where ticks are coarse, but some headers only guess.
    usual_fps = 1 / float(timeline.step * video.time_base)
    rates = (float(rate) for rate in (video.stream.guessed_rate, video.stream.average_rate) if rate)
    fps = min(max(next((rate for rate in rates if abs(rate / usual_fps - 1) < 0.05), usual_fps), MIN_FPS), MAX_FPS)
    from_s = float(int(timeline.pts[0]) * video.time_base)
    span_s = float(int(timeline.pts[-1] - timeline.pts[0]) * video.time_base) + 1 / fps
    frames_cut_off = round(((video.declared_duration_s or 0) - max(from_s, 0) - span_s) * fps)
    length = min(len(timeline.pts) + (frames_cut_off if frames_cut_off > 1 else 0), MAX_EPISODE_ROWS)
    return _Probe(length, fps, from_s, (video.stream.cctx.width, video.stream.cctx.height))
