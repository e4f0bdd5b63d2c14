"""Reads every row of datasets with the official loader. Runs in LeRobot's own environment, without rayqc.

Prints one JSON line for each folder named: null if all is right, else the first thing that is not.
"""

import json
import logging
import os
import random
import sys
import tempfile
from pathlib import Path

os.environ |= {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": tempfile.mkdtemp()}

import pyarrow.parquet as pq
from lerobot.datasets.lerobot_dataset import LeRobotDataset


def intended_prompts(root):
    if (root / "meta/tasks.jsonl").exists():
        rows = map(json.loads, (root / "meta/tasks.jsonl").read_text("utf-8-sig").splitlines())
    else:
        rows = pq.ParquetFile(root / "meta/tasks.parquet").read().to_pylist()
    return {row["task_index"]: row.get("task", row.get("__index_level_0__")) for row in rows}


def stored_marks(root):
    files = [path for path in sorted(root.glob("data/*/[!.]*.parquet")) if "stray" not in path.name]
    return [tuple(mark) for path in files for mark in pq.read_table(path, columns=["mark"])["mark"].to_pylist()]


def shown_mark(picture):
    code = sum(int(picture[:, 2:6, 8 * place + 2 : 8 * place + 6].mean() > 0.5) << place for place in range(16))
    return divmod(code, 1024)


def read_unmarked(root, backend, info):
    dataset = LeRobotDataset(
        "local/check", root=root, video_backend=backend, delta_timestamps={"action": [0, 1 / info["fps"]]}
    )
    prompts, padded = intended_prompts(root), 0
    assert len(dataset) == info["total_frames"]
    for index in random.Random(0).sample(range(len(dataset)), len(dataset)):
        item = dataset[index]
        assert (int(item["index"]), item["task"]) == (index, prompts[int(item["task_index"])]), f"row {index} is wrong"
        for camera in dataset.meta.camera_keys:
            height, width, channels = info["features"][camera]["shape"]
            assert item[camera].shape == (channels, height, width), f"row {index} has a frame of another shape"
        padded += int(item["action_is_pad"][1])
    assert padded == info["total_episodes"], "other rows than the last are padded"


def read_all(root, backend):
    info = json.loads((root / "meta/info.json").read_bytes())
    if "mark" not in info["features"]:
        return read_unmarked(root, backend, info)
    dataset = LeRobotDataset(
        "local/check", root=root, video_backend=backend, delta_timestamps={"mark": [0, 1 / info["fps"]]}
    )
    prompts, marks, seen = intended_prompts(root), stored_marks(root), []
    # Shuffled, as in training: read in order, torchcodec skips its search.
    for index in random.Random(0).sample(range(len(dataset)), len(dataset)):
        item = dataset[index]
        own = tuple(dataset.hf_dataset[index]["mark"].tolist())
        later = sorted(mark for mark in marks if mark[0] == own[0] and mark > own)
        assert all(value is not None for value in item.values()), f"row {index} holds a null"
        assert item["observation.state"].shape == (14,) if "observation.state" in item else True, (
            f"row {index} has another width"
        )
        assert item["task"] == prompts[int(item["task_index"])], f"row {index} has a wrong prompt"
        assert list(map(tuple, item["mark"].tolist())) == [own, (later or [own])[0]], f"row {index} has a wrong window"
        assert item["mark_is_pad"].tolist() == [False, not later], f"row {index} has wrong padding"
        for camera in dataset.meta.camera_keys:
            assert shown_mark(item[camera]) == own, f"row {index} has a wrong frame"
        seen.append(own)
    assert sorted(seen) == sorted(marks), "it does not read each row once"
    return None


if __name__ == "__main__":
    logging.disable()
    for folder in sys.argv[1:]:
        failure = None
        for backend in ("pyav", "torchcodec"):
            try:
                read_all(Path(folder), backend)
            except Exception as error:
                failure = failure or f"{backend}: {type(error).__name__}: {error}"[:200]
        print(json.dumps({"folder": folder, "failure": failure}), flush=True)
