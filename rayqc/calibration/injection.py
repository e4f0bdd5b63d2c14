"""Writes a copy of a video or a dataset with faults planted in it. Every video takes the same path, faulty or not."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from rayqc.calibration.faults import KINDS, Fault
from rayqc.calibration.planting import Vectors, planted_pictures, planted_rows
from rayqc.calibration.relisting import relist
from rayqc.calibration.row_editing import data_tables, with_values
from rayqc.datasets.lerobot.features import INFO
from rayqc.datasets.model import Clip, Source
from rayqc.datasets.rows import as_matrix, read_episodes
from rayqc.datasets.signals.contract import Contract
from rayqc.datasets.video.clips import as_picture, read_clip
from rayqc.datasets.video.encoding import ENCODINGS, Encoding, Picture, VideoJoiner, encode
from rayqc.datasets.video.tags import Tags
from rayqc.errors import RayqcError
from rayqc.machine import usable_cores

_UPSIDE_DOWN = Tags(0, 2, 2, 2, None, (-1 << 16, 0, 0, 0, -1 << 16, 0, 0, 0, 1 << 30))


class Injector:
    def __init__(self, source: Source, faults: Sequence[Fault], encoding: Encoding) -> None:
        self._source, self._faults, self._encoding = source, faults, encoding
        self._clips = {(clip.episode_index, clip.camera): clip for clip in source.dataset.clips}
        self._file_faults = {
            self._clips[fault.episode_index, fault.camera or ""].path: fault.kind
            for fault in faults
            if KINDS[fault.kind].target == "file"
        }
        faulty = {fault.episode_index for fault in faults}
        for clip in source.dataset.clips:
            if clip.path in self._file_faults and clip.episode_index not in faulty:
                raise RayqcError(
                    f"The fault takes all of {clip.path}. Add its episode {clip.episode_index} to --episodes."
                )

    def _film(self, episode: int, camera: str) -> Iterator[Picture]:
        return (as_picture(frame) for frame in read_clip(self._source, self._clips[episode, camera]))

    def _pictures(self, clip: Clip) -> Iterator[Picture]:
        return planted_pictures(self._film, clip.episode_index, clip.camera, self._faults)

    def write_video(self, target: Path) -> None:
        (clip,) = self._clips.values()
        encode(self._pictures(clip), clip.fps, self._encoding, target)

    def write_dataset(self, root: Path, contract: Contract) -> None:
        source = self._source
        colour = [camera.key for camera in source.dataset.cameras if camera.dtype == "video" and not camera.is_depth]
        by_file: dict[str, list[Clip]] = defaultdict(list)
        for clip in sorted(source.dataset.clips, key=lambda clip: clip.from_s):
            if clip.path and clip.is_present and (clip.camera in colour or clip.path in self._file_faults):
                by_file[clip.path].append(clip)
        for path in source.files.keys() - by_file.keys():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            with source.root.open(path, source.files[path].size) as original, (root / path).open("wb") as copy:
                shutil.copyfileobj(original, copy)
        with ThreadPoolExecutor(usable_cores()) as pool:
            list(pool.map(partial(self._write_file, root), by_file.values()))
        self._plant_in_rows(root, sorted({dimension.feature for dimension in contract.dimensions}))
        if listed := [fault for fault in self._faults if KINDS[fault.kind].target == "listing"]:
            relist(root, source, listed)

        if (root / INFO).exists():
            info = json.loads((root / INFO).read_bytes())
            for camera in colour:
                for details in filter(None, map(info["features"][camera].get, ("info", "video_info"))):
                    details.update({"video.codec": self._encoding.codec, "video.pix_fmt": self._encoding.pixel_format})
            (root / INFO).write_text(json.dumps(info, indent=4))

    def _write_file(self, root: Path, clips: list[Clip]) -> None:
        kind, first_frame = self._file_faults.get(clips[0].path), 0
        encoding = ENCODINGS["h264"] if kind == "lossy-depth" else self._encoding
        with VideoJoiner(
            root / (clips[0].path or ""), clips[0].fps, _UPSIDE_DOWN if kind == "rotation-tag" else None
        ) as video:
            for clip in clips:
                if abs(clip.from_s * clip.fps - first_frame) > 0.5:
                    raise RayqcError(
                        f"{clip.path} holds frames of no episode. Make a clean copy with `rayqc export dataset` first."
                    )
                video.append_pictures(self._pictures(clip), encoding)
                first_frame += clip.length or 0

    def _plant_in_rows(self, root: Path, features: list[str]) -> None:
        faults = [fault for fault in self._faults if KINDS[fault.kind].target != "listing" and fault.camera is None]
        needed = {
            number for fault in faults for number in (fault.episode_index, fault.other_episode) if number is not None
        }
        originals: dict[int, Vectors] = {
            number: {key: as_matrix(rows[key], np.float64).values for key in features if key in rows.column_names}
            for number, rows in read_episodes(self._source, needed)
        }
        if needed - originals.keys() and self._source.data_files:
            raise RayqcError(f"The rows of episode {min(needed - originals.keys())} cannot be read.")
        for path, table, numbers in data_tables(root, self._source) if faults else []:
            for number in {fault.episode_index for fault in faults} & set(numbers.tolist()):
                for key, values in planted_rows(originals.__getitem__, number, faults).items():
                    table = with_values(table, key, numbers == number, values)
            pq.write_table(table, path)
