"""Finds the takes in a v3.0 recording's data files, with or without their footers."""

from collections.abc import Iterator
from contextlib import suppress
from math import prod
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from rayqc.datasets.files import open_file
from rayqc.datasets.lerobot.metadata import Metadata
from rayqc.datasets.model import Dataset, Feature
from rayqc.datasets.rows import RowFile, scalars
from rayqc.errors import BadFileError
from rayqc.storage.listing import Ending

_COUNTERS = ["frame_index", "index", "task_index"]


class Take(NamedTuple):
    episode_index: int
    path: str
    first_index: int
    length: int
    task_indexes: list[int]


def is_counted(dataset: Dataset, episode: int) -> bool:
    """The recorder counts a take in info.json last of all. One that it does not count was still being saved."""
    return dataset.total_episodes is None or episode < dataset.total_episodes


def takes_in(metadata: Metadata, path: str) -> Iterator[Take]:
    """Up to the first one whose rows are not numbered as the recorder numbers them."""
    with suppress(BadFileError), open_file(metadata.root, path, metadata.files[path]) as file:
        for chunk in RowFile(file, None).chunks(_COUNTERS):
            frames, indexes, tasks = (scalars(chunk.table, name) for name in _COUNTERS)
            if frames is None or indexes is None or tasks is None:
                return
            for number, start, end in zip(chunk.episodes.tolist(), chunk.starts, chunk.starts[1:], strict=False):
                counted = np.arange(end - start)
                is_whole = (frames[start:end] == counted).all() and (
                    indexes[start:end] == indexes[start] + counted
                ).all()
                if number < 0 or not is_whole or not np.isfinite([indexes[start], *tasks[start:end]]).all():
                    return
                used = list(dict.fromkeys(map(int, tasks[start:end].tolist())))
                yield Take(number, path, int(indexes[start]), len(counted), used)


def lacks_footer(metadata: Metadata, path: str) -> bool:
    with suppress(BadFileError), open_file(metadata.root, path, metadata.files[path]) as file:
        file.seek(-4, 2)
        return file.read(4) != b"PAR1" or file.size <= 4
    return False


def restore_footer(dataset: Dataset, metadata: Metadata, path: str) -> list[Take]:
    """Returns the takes whose rows are whole. The file then reads as those that info.json counts."""
    from rayqc.storage.footerless.row_groups import Layout

    stored = metadata.files[path]
    try:
        fields = [(feature.key, *_stored_as(feature)) for feature in dataset.features if feature.dtype != "video"]
    except ValueError:
        return []
    layout = Layout(pa.schema([field[:2] for field in fields]), [width for field in fields for width in field[2]])
    with open_file(metadata.root, path, stored) as file:
        groups = list(layout.groups_in(file))

    def end_after(count: int) -> None:
        ending = Ending(groups[count - 1].end, layout.footer(groups[:count]).hex()) if count else None
        metadata.files[path] = replace(stored, ending=ending)

    end_after(len(groups))
    takes = []
    for take, group in zip(takes_in(metadata, path), groups, strict=False):
        if take.length != group.rows:
            break
        takes.append(take)
    end_after(sum(is_counted(dataset, take.episode_index) for take in takes))
    return takes


def _stored_as(feature: Feature) -> tuple[pa.DataType, list[int]]:
    """The type that LeRobot gives its column, and how many values each leaf of that has in a row."""
    if feature.dtype == "image":
        return pa.struct({"bytes": pa.binary(), "path": pa.string()}), [1, 1]
    kind, shape = pa.type_for_alias(feature.dtype), feature.shape or [1]
    if (not pa.types.is_primitive(kind) and kind != pa.string()) or min(shape) < 1 or pa.types.is_temporal(kind):
        raise ValueError(feature.dtype)
    for _ in shape if shape != [1] else []:
        kind = pa.list_(kind)
    return kind, [prod(shape)]
