"""Reads an exported dataset back."""

import json
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.datasets.video.clips import as_picture, read_clip
from rayqc.storage.location import Location
from tests.support.helpers import rows


def data(root, folder="data"):
    """By column."""
    return pq.read_table(Path(root) / folder).to_pydict()


def origins(root):
    """Each row's source episode and frame."""
    table = data(root, "meta/source_frames")
    return list(zip(table["source_episode_index"], table["source_frame_index"], strict=True))


def spans(root):
    """Each episode's source episode, start and end."""
    return rows(
        f"select source_episode_index, source_start_frame, source_end_frame from '{root}/meta/source_episodes.csv'"
    )


def meta(root, name="info"):
    return json.loads((Path(root) / f"meta/{name}.json").read_text())


def pictures(root, episode, camera=None):
    read = read_source("any", Location(root), LooseOptions())
    clip = next(clip for clip in read.dataset.clips if clip.episode_index == episode and camera in (None, clip.camera))
    return np.array([as_picture(frame) for frame in read_clip(read, clip)])


def shown_marks(root, episode):
    bits = pictures(root, episode)[:, 2:6].reshape(-1, 4, 16, 8, 3)[..., 2:6, :].mean((1, 3, 4)) > 128
    return [list(divmod(int(code), 1024)) for code in bits @ (1 << np.arange(16))]


def assert_rows_keep_their_frames(root):
    table = pq.read_table(root / "data").to_pydict()
    shown = [mark for episode in sorted(set(table["episode_index"])) for mark in shown_marks(root, episode)]
    assert shown == table["mark"], root
