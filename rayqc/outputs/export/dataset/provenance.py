"""Where each episode and row of an export came from."""

import csv
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rayqc.datasets.model import Source
from rayqc.outputs.export.dataset.pieces import Piece
from rayqc.outputs.export.dataset.takes import Key, Take
from rayqc.storage.spreadsheet import as_text

SOURCE_EPISODES = "meta/source_episodes.csv"
SOURCE_FRAMES = "meta/source_frames"


def dataset_id(source: Source) -> str:
    """The same for every copy of a dataset, under any name, and another once episodes are renumbered or cut."""
    dataset = source.dataset
    paths = {*source.data_files, *(clip.path or "" for clip in dataset.clips)} & source.files.keys()
    facts = (
        [(each.episode_index, each.length) for each in dataset.episodes],
        sorted(source.files[p].size for p in paths),
    )
    # The letter keeps a spreadsheet from reading it as a number.
    return "d" + blake2b(repr(facts).encode(), digest_size=8).hexdigest()


def write_source_episodes(
    root: Path, pieces: Sequence[Piece], takes: Mapping[Key, Take], ids: Mapping[str, str]
) -> None:
    (root / SOURCE_EPISODES).parent.mkdir(parents=True)
    with (root / SOURCE_EPISODES).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow((
            "episode_index", "source_dataset", "source_episode_index", "status",
            "source_start_frame", "source_end_frame", "is_resampled", "repaired", "still_flagged", "source_dataset_id",
        ))  # fmt: skip
        for piece in pieces:
            take = takes[piece.key]
            repaired, flagged = (" ".join(sorted(set(each))) for each in (take.repaired, (f.rule for f in take.faults)))
            writer.writerow((
                piece.episode_index, as_text(piece.dataset), piece.source_episode, take.status,
                piece.start, piece.end, str(piece.positions is not None).lower(), repaired, flagged, ids[piece.dataset],
            ))  # fmt: skip


def source_frames_path(file: int) -> str:
    return f"{SOURCE_FRAMES}/file-{file:06d}.parquet"


def source_frames(piece: Piece, source_id: str, recorded_times: NDArray[np.float64]) -> dict[str, pa.Array]:
    """`recorded_times` has one for each row of the source episode."""
    rows, nearest = np.arange(piece.length), piece.nearest_rows
    return {
        "index": pa.array(piece.first_index + rows),
        "episode_index": pa.repeat(piece.episode_index, piece.length),
        "frame_index": pa.array(rows),
        "source_dataset": pa.repeat(piece.dataset, piece.length),
        "source_dataset_id": pa.repeat(source_id, piece.length),
        "source_episode_index": pa.repeat(piece.source_episode, piece.length),
        "source_frame_index": pa.array(nearest),
        "source_timestamp": pa.array(recorded_times[nearest], from_pandas=True),
    }
