"""Rebuilds what a v3.0 recorder writes only when it finalises: the last data file's footer, and the episode table."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import accumulate, count, pairwise, takewhile
from typing import Any

from rayqc.datasets.files import open_file
from rayqc.datasets.lerobot.layout import Layout
from rayqc.datasets.lerobot.metadata import Metadata
from rayqc.datasets.lerobot.takes import Take, lacks_footer, restore_footer, takes_in
from rayqc.datasets.model import Dataset
from rayqc.datasets.paths import Locator, chunk_and_file
from rayqc.errors import BadFileError

UNFINISHED = "unfinished"

Row = dict[str, Any]


def rebuilt_rows(dataset: Dataset, metadata: Metadata, layout: Layout, chunks_size: int) -> list[Row]:
    """The rows that the episode table lacks after its last one, for the takes that have a certain place."""
    last = max(dataset.episodes, key=lambda episode: episode.episode_index, default=None)
    first_missing = last.episode_index + 1 if last else 0
    is_behind = dataset.total_episodes is None or first_missing < dataset.total_episodes
    paths = sorted(layout.data.candidates.paths, key=chunk_and_file)
    if last and last.data_path in paths:
        paths = paths[paths.index(last.data_path) :]
    found: list[Take] = []
    for path in paths:
        if lacks_footer(metadata, path):
            found += (takes := restore_footer(dataset, metadata, path))
            if metadata.files[path].ending:
                metadata.note(UNFINISHED, path, f"{path} has no footer")
            elif takes:
                # All that it holds is a take that was not saved.
                layout.data.candidates.paths.remove(path)
                del metadata.files[path]
                metadata.note(UNFINISHED, path, f"{path} has no footer")
        elif is_behind:
            found += takes_in(metadata, path)

    coming = (take for take in found if take.episode_index >= first_missing)
    takes = [
        take
        for take, _ in takewhile(
            lambda pair: pair[0].episode_index == pair[1], zip(coming, count(first_missing), strict=False)
        )
    ]
    saved = [take for take in takes if dataset.total_episodes is None or take.episode_index < dataset.total_episodes]
    rows = [_row_of(take, dataset) for take in saved]
    for camera, locator in layout.videos.items() if rows else ():
        before = next(
            (clip for clip in dataset.clips if (clip.episode_index + 1, clip.camera) == (first_missing, camera)), None
        )
        start = (
            (chunk_and_file(before.path), round(before.from_s * before.fps) + (before.length or 0))
            if before and before.path
            else ((0, 0), 0)
        )
        places = list(_places(takes, _videos_from(metadata, locator, camera, start[0], chunks_size), start[1]))
        for row in rows[len(places) :]:
            detail = f"the frames in the videos of {camera} do not add up to the takes' rows"
            metadata.note("unplaced", "meta/episodes", detail, row["episode_index"], camera)
        for row, place in zip(rows, places, strict=False):
            row |= {f"videos/{camera}/{name}": value for name, value in place.items()}
    for take in takes[len(saved) :]:
        if any(problem.code == UNFINISHED for problem in metadata.problems):
            metadata.note("unsaved", take.path, f"Take {take.episode_index} was still being saved, and is left out.")
    return [row for row in rows if all(f"videos/{camera}/file_index" in row for camera in layout.videos)]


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
) -> Iterator[tuple[Row, list[float], set[int]]]:
    """Each file in the recorder's order, with its frames' times and its keyframes. It ends at the first gap."""
    from rayqc.datasets.video.decoding import Video

    with suppress(BadFileError):
        for number in count(first[0] * chunks_size + first[1]):
            chunk, file = divmod(number, chunks_size)
            path = locator.locate({"video_key": camera, "chunk_index": chunk, "file_index": file}, file, chunk)
            if path is None or path not in metadata.files:
                return
            with closing(Video(open_file(metadata.root, path, metadata.files[path]))) as video:
                pts = [*video.timeline.pts, *(video.timeline.pts[-1:] + video.timeline.step)]
                times, keyframes = (
                    [float(each * video.time_base.numerator / video.time_base.denominator) for each in pts],
                    set(video.timeline.keyframes),
                )
            yield {"chunk_index": chunk, "file_index": file}, times, keyframes


def _places(takes: Sequence[Take], videos: Iterator[tuple[Row, list[float], set[int]]], used: int) -> Iterator[Row]:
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
