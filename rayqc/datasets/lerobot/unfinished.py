"""Rebuilds what a v3.0 recorder writes only when it finalises: the last data file's footer, and the episode table."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import accumulate, count, pairwise
from typing import Any, NamedTuple

import numpy as np

from rayqc.datasets.files import open_file
from rayqc.datasets.lerobot.layout import Layout
from rayqc.datasets.lerobot.metadata import Metadata
from rayqc.datasets.lerobot.takes import Take, is_counted, lacks_footer, restore_footer, takes_in
from rayqc.datasets.model import Dataset, Episode
from rayqc.datasets.paths import Locator, chunk_and_file
from rayqc.errors import BadFileError

UNFINISHED = "unfinished"

Row = dict[str, Any]


class _Video(NamedTuple):
    pointer: Row
    times_s: list[float]
    """Of each frame, and of the end."""
    keyframes: set[int]


def rebuilt_rows(dataset: Dataset, metadata: Metadata, layout: Layout, chunks_size: int) -> list[Row]:
    """The rows that the episode table lacks after its last one, for the takes that have a certain place."""
    last = max(dataset.episodes, key=lambda episode: episode.episode_index, default=None)
    takes = _unlisted_takes(dataset, metadata, layout, last)
    rows = [_row_of(take, dataset) for take in takes if is_counted(dataset, take.episode_index)]
    clips = {clip.camera: clip for clip in dataset.clips if last and clip.episode_index == last.episode_index}
    for camera, locator in layout.videos.items() if rows else ():
        first_file, used = (0, 0), 0
        if (clip := clips.get(camera)) and clip.path:
            first_file, used = chunk_and_file(clip.path), round(clip.from_s * clip.fps) + (clip.length or 0)
        places = list(_places(takes, _videos_from(metadata, locator, camera, first_file, chunks_size), used))
        for row, place in zip(rows, places, strict=False):
            row |= {f"videos/{camera}/{name}": value for name, value in place.items()}
        for row in rows[len(places) :]:
            detail = f"the frames in the videos of {camera} do not add up to the takes' rows"
            metadata.note("unplaced", "meta/episodes", detail, row["episode_index"], camera)
    if any(problem.code == UNFINISHED for problem in metadata.problems):
        for take in takes[len(rows) :]:
            metadata.note("unsaved", take.path, f"Take {take.episode_index} was still being saved, and is left out.")
    return [row for row in rows if all(f"videos/{camera}/file_index" in row for camera in layout.videos)]


def _unlisted_takes(dataset: Dataset, metadata: Metadata, layout: Layout, last: Episode | None) -> list[Take]:
    """Those that follow the `last` listed episode without a gap."""
    first = last.episode_index + 1 if last else 0
    is_behind, paths = is_counted(dataset, first), sorted(layout.data.candidates.paths, key=chunk_and_file)
    if last and last.data_path in paths:
        # The recorder finishes the table last. Where that is whole, a file that it names was cut short later.
        paths = paths[paths.index(last.data_path) + (not is_behind) :]
    found: list[Take] = []
    for path in paths:
        if not lacks_footer(metadata, path):
            found += takes_in(metadata, path) if is_behind else ()
        elif takes := restore_footer(dataset, metadata, path):
            found += takes
            metadata.note(UNFINISHED, path, f"{path} has no footer")
            if not metadata.files[path].ending:
                # All that it holds is a take that was not saved.
                layout.data.candidates.paths.remove(path)
                del metadata.files[path]
    unlisted = [take for take in found if take.episode_index >= first]
    gap = next((place for place, take in enumerate(unlisted) if take.episode_index != first + place), None)
    return unlisted[:gap]


def _row_of(take: Take, dataset: Dataset) -> Row:
    texts, (chunk, file) = {task.task_index: task.text for task in dataset.tasks}, chunk_and_file(take.path)
    return {
        "episode_index": take.episode_index,
        "tasks": [texts.get(index) for index in take.task_indexes],
        "length": take.length,
        "dataset_from_index": take.first_index,
        "dataset_to_index": take.first_index + take.length,
        "data/chunk_index": chunk,
        "data/file_index": file,
    }


def _videos_from(
    metadata: Metadata, locator: Locator, camera: str, first: tuple[int, int], chunks_size: int
) -> Iterator[_Video]:
    """Each file in the recorder's order, with its frames' times and its keyframes. It ends at the first gap."""
    from rayqc.datasets.video.decoding import Video

    with suppress(BadFileError):
        for number in count(first[0] * chunks_size + first[1]):
            chunk, file = divmod(number, chunks_size)
            path = locator.locate({"video_key": camera, "chunk_index": chunk, "file_index": file}, file, chunk)
            if path is None or path not in metadata.files:
                return
            with closing(Video(open_file(metadata.root, path, metadata.files[path]))) as video:
                timeline = video.timeline
            ticks = np.r_[timeline.pts, timeline.pts[-1:] + timeline.step]
            times_s = ticks * video.time_base.numerator / video.time_base.denominator
            yield _Video({"chunk_index": chunk, "file_index": file}, times_s.tolist(), set(timeline.keyframes))


def _places(takes: Sequence[Take], videos: Iterator[_Video], used: int) -> Iterator[Row]:
    """A file holds whole takes in order, each from a keyframe. If its frames do not add up so, any take may be the
    short one, and none of them or of later files has a certain place."""
    for pointer, times, keyframes in videos:
        starts = [frame for frame in accumulate((take.length for take in takes), initial=used) if frame < len(times)]
        if not starts or starts[-1] != len(times) - 1 or not keyframes.issuperset(starts[:-1]):
            return
        for start, end in pairwise(starts):
            yield pointer | {"from_timestamp": times[start], "to_timestamp": times[end]}
        takes, used = takes[len(starts) - 1 :], 0
        if not takes:
            return
