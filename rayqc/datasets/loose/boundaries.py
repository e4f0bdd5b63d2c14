"""Rebuilds the episodes of one long video from its state table, and refuses to guess."""

import re
from collections.abc import Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rayqc.datasets.files import open_file
from rayqc.datasets.identity import hash_of
from rayqc.datasets.loose.state_table import read_state_table
from rayqc.datasets.model import Clip, Episode, Problem, Source
from rayqc.datasets.rows import scalars
from rayqc.datasets.video.decoding import Video
from rayqc.errors import RayqcError
from rayqc.storage.listing import FileInfo
from rayqc.storage.tables import parquet_bytes

ROWS = "rows.parquet"
BOUNDARIES = "episodes.jsonl"

# A clock that restarts comes back to within this of where it first began.
_RESTART_WITHIN_S = 1.0


def attach_state(source: Source, state: Path, lengths: str | Sequence[int] | None) -> None:
    dataset = source.dataset
    if len(dataset.episodes) != 1:
        raise RayqcError(
            f"--state goes with one long video for each camera, and {dataset.source} has {len(dataset.episodes)}."
        )
    table, features = read_state_table(state)
    dataset.state_table, dataset.state_table_hash = str(state.absolute()), hash_of(state)
    for clip in dataset.clips:
        if clip.length != len(table):
            frames = "cannot be read" if clip.length is None else f"has {clip.length:,} frames"
            raise RayqcError(
                f"{state} has {len(table):,} rows and {clip.path} {frames}. Episodes are rebuilt only when they match."
            )
    seconds = scalars(table, "timestamp")
    starts, origin = _find_starts(state, table, seconds, None if lengths is None else _parse_lengths(lengths))
    counts = np.diff(np.r_[starts, len(table)])
    numbers = dataset.episodes[0].episode_index + np.arange(len(starts))

    columns = {feature.key: table[feature.key] for feature in features} | {"episode_index": np.repeat(numbers, counts)}
    if seconds is not None:
        # A clock that runs on across episodes says nothing about their starts.
        has_restarts = origin == "timestamp resets" or abs(seconds[starts]).max() <= _RESTART_WITHIN_S
        columns["timestamp"] = seconds if has_restarts else seconds - np.repeat(seconds[starts], counts)
    dataset.features += features
    dataset.episodes = [
        Episode(number, count, [], start, start + count, ROWS)
        for number, start, count in zip(numbers.tolist(), starts.tolist(), counts.tolist(), strict=True)
    ]
    dataset.clips = [part for clip in dataset.clips for part in _split(source, clip, dataset.episodes)]
    dataset.problems.append(Problem("rebuilt", state.name, f"{len(starts):,} from {origin}"))

    rows = parquet_bytes(pa.table(columns))
    boundaries = [
        {"episode_index": e.episode_index, "length": e.length, "from_index": e.from_index, "to_index": e.to_index}
        for e in dataset.episodes
    ]
    source.rebuilt = {ROWS: rows, BOUNDARIES: msgspec.json.Encoder().encode_lines(boundaries)}
    source.files[ROWS] = FileInfo(len(rows), blake2b(rows, digest_size=12).hexdigest())
    source.data_files = [ROWS]


def _find_starts(
    state: Path, table: pa.Table, seconds: NDArray[np.float64] | None, lengths: list[int] | None
) -> tuple[NDArray[np.int64], str]:
    evidence: dict[str, NDArray[np.int64]] = {}
    if seconds is not None:
        rows = np.flatnonzero(np.isfinite(seconds))
        elapsed_s = seconds[rows] - seconds[rows[:1]]
        is_reset = (elapsed_s[1:] < elapsed_s[:-1] / 2) & (
            elapsed_s[1:] < np.minimum(elapsed_s[:-1], _RESTART_WITHIN_S)
        )
        evidence["timestamp resets"] = rows[1:][is_reset]
    if (episodes := scalars(table, "episode_index")) is not None:
        evidence["the episode column"] = np.flatnonzero(np.diff(episodes)) + 1
    if (frames := scalars(table, "frame_index")) is not None:
        evidence["frame index resets"] = np.flatnonzero(frames[1:] == frames[0]) + 1
    evidence = {origin: cuts for origin, cuts in evidence.items() if len(cuts)}
    if lengths is not None:
        if sum(lengths) != len(table):
            raise RayqcError(f"--lengths add up to {sum(lengths):,}, and {state} has {len(table):,} rows.")
        evidence["the given lengths"] = np.cumsum(lengths)[:-1]

    origin, cuts = next(iter(evidence.items()), ("a table with no resets", np.zeros(0, np.int64)))
    for other, other_cuts in evidence.items():
        if len(disputed := np.setxor1d(cuts, other_cuts)):
            raise RayqcError(
                f"{state}: {origin} and {other} disagree on whether an episode starts at row {disputed[0]:,}."
            )
    return np.r_[0, cuts], origin


def _parse_lengths(lengths: str | Sequence[int]) -> list[int]:
    if isinstance(lengths, str):
        is_list = re.fullmatch(r"[-\d\s,;.\[\]]*", lengths)
        text = lengths if is_list else Path(lengths).read_text(encoding="utf-8-sig", errors="replace")
        items = re.findall(r"[^\s,;\[\]]+", text)
    else:
        items = [str(length) for length in lengths]
    for item in items or [""]:
        if not re.fullmatch(r"0*[1-9]\d{0,11}", item):
            raise RayqcError(
                f"--lengths cannot read '{item[:40]}'. Give rows per episode, such as 300,280, or a file of them."
            )
    return [int(item) for item in items]


def _split(source: Source, clip: Clip, episodes: Sequence[Episode]) -> list[Clip]:
    assert clip.path is not None
    with closing(Video(open_file(source.root, clip.path, source.files[clip.path]))) as video:
        pts = video.timeline.pts
        # Frames that a cut file lacks are placed where they would have been.
        times = [
            float(int(pts[min(row, len(pts) - 1)]) * video.time_base) + max(0, row - len(pts) + 1) / clip.fps
            for row in (0, *(episode.to_index or 0 for episode in episodes))
        ]
    return [
        Clip(episode.episode_index, clip.camera, clip.path, True, episode.length, clip.fps, from_s, to_s, to_s)
        for episode, from_s, to_s in zip(episodes, times, times[1:], strict=False)
    ]
