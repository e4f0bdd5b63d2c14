"""Writes a dataset as it would be if recorded another way. No rule should change its mind over that."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import cv2
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.datasets import read
from rayqc.datasets.lerobot import v2
from rayqc.datasets.rows import as_matrix, read_episodes
from rayqc.datasets.signals.contract import SignalSettings
from rayqc.datasets.signals.resolve import resolve
from rayqc.datasets.video.clips import as_picture, read_clip
from rayqc.datasets.video.encoding import ENCODINGS, encode
from rayqc.machine import usable_cores

FORMS = ("as-recorded", "half-rate", "half-size", "other-units", "no-names")


def in_form(path, form, folder):
    if form == "as-recorded":
        return path
    root = folder / path.name
    if not root.exists():
        shutil.rmtree(draft := folder / "draft", ignore_errors=True)
        if form in ("half-rate", "half-size"):
            _film_again(read(path), draft, *((2, 1) if form == "half-rate" else (1, 2)))
        else:
            shutil.copytree(path, draft, copy_function=os.symlink)
            for directory in draft.glob("**/"):
                directory.chmod(0o755)
            (_convert_units if form == "other-units" else _remove_names)(read(path), draft)
        draft.rename(root)
    return root


def write_metadata(root, source, fps, features, lengths):
    """As little of v2.1 as the picture and signal rules need. `lengths` is by episode."""
    described = {
        f.key: {"dtype": "video" if f.is_camera else f.dtype, "shape": f.shape, "names": f.names} for f in features
    }
    info = {"codebase_version": "v2.1", "fps": fps, "robot_type": source.dataset.robot_type, "features": described}
    (root / "meta").mkdir(parents=True)
    (root / "meta/info.json").write_text(json.dumps(info))
    lines = (json.dumps({"episode_index": number, "length": length}) for number, length in lengths.items())
    (root / v2.EPISODES).write_text("\n".join(lines))
    if "meta/modality.json" in source.files:
        (root / "meta/modality.json").write_bytes(source.root.read("meta/modality.json"))


def placed(root, template, episode, camera=None):
    path = root / template.format(episode_chunk=0, episode_index=episode, video_key=camera)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _film_again(source, root, stride, shrink):
    clips = [clip for clip in source.dataset.clips if clip.is_present]

    def smaller(frame):
        size = (frame.width // shrink // 2 * 2, frame.height // shrink // 2 * 2)
        return cv2.resize(as_picture(frame), size, interpolation=cv2.INTER_AREA)

    def write(clip):
        pictures = map(smaller, islice(read_clip(source, clip), 0, None, stride))
        path = placed(root, v2.VIDEO_PATH, clip.episode_index, clip.camera)
        encode(pictures, clip.fps / stride, ENCODINGS["h264-long"], path)

    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(write, clips))
    lengths = {episode.episode_index: -(-episode.length // stride) for episode in source.dataset.episodes}
    features = [f for f in source.dataset.features if f.key not in ("index", "frame_index", "episode_index")]
    for number, table in read_episodes(source, list(lengths)):
        keys = {"timestamp", *(f.key for f in features if not f.is_camera)}
        kept = table.select([key for key in table.column_names if key in keys])
        pq.write_table(kept.take(np.arange(0, len(table), stride)), placed(root, v2.DATA_PATH, number))
    write_metadata(root, source, (clips[0] if clips else source.dataset).fps / stride, features, lengths)


def _convert_units(source, root):
    """Radians become degrees, and anything larger becomes as small as radians."""
    dimensions = [d for d in resolve(source, SignalSettings(), {}).dimensions if d.role in ("joint", "hand")]
    tables = {path: pq.ParquetFile(root / path).read() for path in source.data_files if dimensions}
    factor = None
    for path, table in tables.items():
        for feature in sorted({d.feature for d in dimensions}, reverse=True):
            values = as_matrix(table[feature], np.float32).values.copy()
            own = [d.index for d in dimensions if d.feature == feature]
            factor = factor or (180 / np.pi if np.median(np.abs(values[:, own]).max(0)) < 7 else np.pi / 180)
            values[:, own] *= factor
            table = table.set_column(table.column_names.index(feature), feature, pa.array(list(values)))
        (root / path).unlink()
        pq.write_table(table, root / path)


def _remove_names(source, root):
    (root / "meta/modality.json").unlink(missing_ok=True)
    if (path := root / "meta/info.json").exists():
        info = json.loads(path.read_text())
        for feature in source.dataset.features:
            if not feature.is_camera and feature.key in info["features"]:
                info["features"][feature.key]["names"] = None
        path.unlink()
        path.write_text(json.dumps(info))
