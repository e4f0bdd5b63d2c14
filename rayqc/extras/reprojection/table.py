"""The row and the records of the table `overlaps`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

import numpy as np
from msgspec import Struct

from rayqc.datasets.model import Source
from rayqc.datasets.rows import read_episodes
from rayqc.datasets.signals.series import gather
from rayqc.errors import RayqcError
from rayqc.extras.configured import SubjectWithExtras
from rayqc.extras.kinematics.chains import identity_of, urdf_texts
from rayqc.extras.kinematics.settings import Chain
from rayqc.extras.reprojection.settings import Lens
from rayqc.measure.table import (
    ClipRecord,
    Table,
    evenly,
    filmed_clips,
    key_of,
)
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location
from rayqc.storage.tables import Float32

_SECONDS_PER_MASK = {True: 0.05, False: 4.0}


class Outline(Struct):
    x: list[Float32]
    y: list[Float32]


class OverlapRow(Struct):
    """One sampled frame. `refined_pose` is the camera pose that fits its episode best."""

    record_key: int
    episode_index: int
    camera: str
    frame_index: int
    iou: float
    refined_iou: float
    refined_pose: list[float]
    camera_move_m: float
    camera_turn_deg: float
    drawn: list[Outline]
    seen: list[Outline]


class ReprojectionRecord(ClipRecord, gc=False):
    lens: Lens
    chains: list[Chain]
    urdf_texts: dict[str, str]
    joints: dict[int, dict[str, list[float]]]
    """By sampled row, then by arm."""
    mask_paths: dict[int, str]


def _plan(subject: SubjectWithExtras) -> Iterator[ReprojectionRecord]:
    extras = subject.extras
    for lens in extras.lenses:
        from rayqc.extras.reprojection.body import Body

        chains, texts = (
            [chain for arm in lens.arms for chain in extras.chains if chain.arm == arm],
            urdf_texts(extras.chains),
        )
        # Refuses, before any work, what could only fail in a worker.
        Body(chains, texts, lens.link)
        yield from _records(subject.source, lens, chains, texts)


def _mask_files(folder: str) -> dict[int, dict[int, tuple[str, FileInfo]]]:
    """By episode and frame, which are the last two numbers of a mask's path."""
    masks: dict[int, dict[int, tuple[str, FileInfo]]] = defaultdict(dict)
    for path, info in Location(folder).list_files().items():
        if PurePosixPath(path).suffix.lower() == ".png" and len(numbers := re.findall(r"\d{1,15}", path)) >= 2:
            masks[int(numbers[-2])][int(numbers[-1])] = (path, info)
    if not masks:
        raise RayqcError(f"{folder} holds no mask. Name each by its episode and frame, such as 3/000120.png.")
    return masks


def _records(source: Source, lens: Lens, chains: list[Chain], texts: dict[str, str]) -> Iterator[ReprojectionRecord]:
    masks = _mask_files(lens.masks) if lens.masks else None
    data_files = {
        e.episode_index: source.files[e.data_path].identity
        for e in source.dataset.episodes
        if e.data_path in source.files
    }
    optics = (lens.intrinsics, lens.distortion, lens.pose, lens.link, lens.model)
    identity = key_of(optics, [(identity_of(chain, texts), chain.stand) for chain in chains])
    for clip, path in filmed_clips(source, lens.camera):
        own = {} if masks is None else masks[clip.episode_index]
        every = range(clip.length or 0)
        if rows := evenly(every if masks is None else sorted(row for row in own if row in every), lens.frames):
            used = {row: own[row] for row in rows if row in own}
            # A mask is known by its modification time, unless its store gives a version.
            stamps = {
                row: (name, info.identity | {"version": info.version or info.stamp.partition("/")[0]})
                for row, (name, info) in used.items()
            }
            key = TABLE.key(source, path, clip, data_files.get(clip.episode_index), identity, rows, stamps)
            yield ReprojectionRecord(
                TABLE.name, key, path, source.files[path], len(rows) * _SECONDS_PER_MASK[bool(masks)], clip,
                lens, chains, texts, {row: {} for row in rows}, {row: name for row, (name, _) in used.items()},
            )  # fmt: skip


def _look_up_joints(source: Source, records: list[ReprojectionRecord]) -> None:
    drawn = defaultdict(list)
    for record in records:
        drawn[record.clip.episode_index].append((record, record.joints))
        record.joints = {}
    for number, rows in read_episodes(source, drawn):
        for record, wanted in drawn[number]:
            series = {chain.arm: gather(rows, chain.joints).T for chain in record.chains}
            is_known = np.isfinite(np.hstack(list(series.values())).sum(1))
            record.joints = {
                row: {arm: values[row].tolist() for arm, values in series.items()}
                for row in wanted
                if row < len(rows) and is_known[row]
            }


TABLE = Table(
    "overlaps", OverlapRow, 1, _plan, "rayqc.extras.reprojection.measurer:measure_reprojection", _look_up_joints
)
