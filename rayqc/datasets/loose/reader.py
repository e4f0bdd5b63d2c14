"""Reads videos that come with no metadata: one file, or a folder of them."""

import posixpath
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import median_low

from rayqc.datasets.files import open_file
from rayqc.datasets.model import LOOSE, Clip, Dataset, Episode, Feature, Source
from rayqc.datasets.paths import file_number
from rayqc.datasets.video.decoding import Video
from rayqc.errors import BadFileError, LimitError
from rayqc.storage.limits import MAX_EPISODE_ROWS, MAX_EPISODES, MAX_FPS, MIN_FPS
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location

DEFAULT_CAMERA = "video"
_FPS_OF_UNREADABLE = 30.0


def read_loose(
    name: str,
    source: Location,
    root: Location,
    files: dict[str, FileInfo],
    camera: str | None,
    first_episode: int | None,
) -> Source:
    paths = _arrange(list(files), camera or DEFAULT_CAMERA, first_episode)
    if len({number for number, _ in paths}) > MAX_EPISODES:
        raise LimitError(f"{source} holds more videos than the limit of {MAX_EPISODES:,} episodes.")
    cameras = {key: Feature(key, "video", None) for _, key in paths}

    def probe(episode_index: int, key: str) -> Clip:
        path = paths.get((episode_index, key))
        clip = Clip(episode_index, key, path, path is not None, None, _FPS_OF_UNREADABLE)
        try:
            if path is not None:
                with closing(Video(open_file(root, path, files[path]))) as video:
                    _describe(clip, cameras[key], video)
        except BadFileError:
            pass  # The pass over the containers reports it.
        return clip

    numbers = sorted({number for number, _ in paths})
    with ThreadPoolExecutor(8) as pool:
        clips = list(pool.map(lambda pair: probe(*pair), [(number, key) for number in numbers for key in cameras]))
    fps = median_low([clip.fps for clip in clips if clip.length] or [_FPS_OF_UNREADABLE])
    lengths = dict.fromkeys(numbers, 0)
    for clip in clips:
        lengths[clip.episode_index] = max(lengths[clip.episode_index], round((clip.length or 0) * fps / clip.fps))
    episodes = [Episode(number, length or None) for number, length in lengths.items()]
    dataset = Dataset(name, source.url, LOOSE, fps, features=list(cameras.values()), episodes=episodes, clips=clips)
    return Source(dataset, root, files)


def _arrange(paths: list[str], camera: str, first_episode: int | None) -> dict[tuple[int, str], str]:
    """Folders that repeat the same file names are cameras. Otherwise each file is an episode."""
    folders = {posixpath.dirname(path) for path in paths}
    has_camera_folders = len(folders) > 1 and len({posixpath.basename(path) for path in paths}) < len(paths)
    take_of = {path: posixpath.basename(path) if has_camera_folders else path for path in paths}
    takes = sorted(set(take_of.values()), key=lambda take: re.sub(r"\d+", lambda digits: digits[0].zfill(20), take))
    numbers = [number for take in takes if (number := file_number(take)) is not None]
    if first_episode is not None or len(takes) == 1 or len(set(numbers)) < len(takes):
        numbers = [(first_episode or 0) + place for place in range(len(takes))]
    episode_of = dict(zip(takes, numbers, strict=True))
    return {
        (episode_of[take], (posixpath.dirname(path) or camera) if has_camera_folders else camera): path
        for path, take in take_of.items()
    }


def _describe(clip: Clip, camera: Feature, video: Video) -> None:
    timeline = video.timeline
    if not len(timeline.pts):
        return
    # The header's rate is exact where ticks are coarse, but some headers only guess.
    usual_fps = 1 / float(timeline.step * video.time_base)
    rates = (float(rate) for rate in (video.stream.guessed_rate, video.stream.average_rate) if rate)
    clip.fps = min(max(next((rate for rate in rates if abs(rate / usual_fps - 1) < 0.05), usual_fps), MIN_FPS), MAX_FPS)
    clip.from_s = float(int(timeline.pts[0]) * video.time_base)
    span_s = float(int(timeline.pts[-1] - timeline.pts[0]) * video.time_base) + 1 / clip.fps
    frames_cut_off = round(((video.declared_duration_s or 0) - max(clip.from_s, 0) - span_s) * clip.fps)
    clip.length = min(len(timeline.pts) + (frames_cut_off if frames_cut_off > 1 else 0), MAX_EPISODE_ROWS)
    camera.width, camera.height = video.stream.cctx.width, video.stream.cctx.height
