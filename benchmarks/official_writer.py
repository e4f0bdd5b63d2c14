"""Writes datasets with LeRobot's own writer and tools, or compares two through its loader.

Runs in LeRobot's own environment, without rayqc: `write FOLDER`, or `compare SOURCE EXPORT`.
"""

import json
import logging
import os
import shutil
import sys
import tempfile
from pathlib import Path

os.environ |= {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": tempfile.mkdtemp(), "SVT_LOG": "0"}

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch
from lerobot.datasets import dataset_tools, language, scores
from lerobot.datasets.lerobot_dataset import LeRobotDataset

NAME, FPS, LENGTHS = "local/written", 20, (70, 64, 81, 75)
JOINTS = ["shoulder", "elbow", "wrist", "gripper"]
PICTURE = {"shape": (96, 128, 3), "names": ["height", "width", "channels"]}
FEATURES = {
    "observation.state": {"dtype": "float32", "shape": (4,), "names": JOINTS},
    "action": {"dtype": "float32", "shape": (4,), "names": JOINTS},
    "observation.images.top": {"dtype": "video", **PICTURE},
    "observation.images.side": {"dtype": "image", **PICTURE},
    "observation.depth": {"dtype": "video", **PICTURE, "shape": (96, 128, 1), "info": {"is_depth_map": True}},
    "observation.cloud": {"dtype": "float32", "shape": (2048, 3), "names": None},
    "observation.touch": {"dtype": "uint8", "shape": (2, 3, 4), "names": None},
    "next.reward": {"dtype": "float64", "shape": (1,), "names": None},
    "next.done": {"dtype": "bool", "shape": (1,), "names": None},
    "annotation.success_score": {"dtype": "int64", "shape": (1,), "names": None},
    "remark": {"dtype": "string", "shape": (1,), "names": None},
}


def record(root, features, seed):
    random = np.random.default_rng(seed)
    dataset = LeRobotDataset.create(NAME, FPS, features, root, "arm")
    for episode, length in enumerate(LENGTHS):
        joints = np.sin(np.arange(length + 2)[:, None] * random.uniform(0.05, 0.1, 4) + random.uniform(0, 6, 4))
        scene = np.kron(random.integers(30, 220, (12, 40, 3)), np.ones((8, 8, 1))).astype(np.uint8)
        for row in range(length):
            values = {
                "observation.state": joints[row].astype(np.float32),
                "action": (joints[row + 2] + 0.001).astype(np.float32),
                "observation.images.top": scene[:, 2 * row : 2 * row + 128],
                "observation.images.side": scene[::-1, row : row + 128],
                "observation.depth": scene[:, row : row + 128, :1].astype(np.uint16) * 10,
                "observation.cloud": random.normal(size=(2048, 3)).astype(np.float32),
                "observation.touch": random.integers(0, 255, (2, 3, 4), np.uint8),
                "next.reward": np.array([row / length]),
                "next.done": np.array([row == length - 1]),
                "annotation.success_score": np.array([episode + 1]),
                "remark": f"row {row}",
            }
            dataset.add_frame({key: values.get(key) for key in features} | {"task": f"Wave, in way {episode % 2}."})
        dataset.save_episode()
    dataset.finalize()
    return LeRobotDataset(NAME, root=root)


def annotate(root):
    """The writer leaves the language columns empty, for LeRobot's annotation tool to fill in these types."""
    said = {"role": "assistant", "content": "Wave.", "camera": None, "tool_calls": ['{"name": "say"}']}
    for path in root.glob("data/*/*.parquet"):
        table = pq.read_table(path)
        columns = {
            "language_persistent": [[said | {"style": "subtask", "timestamp": 0.5}]] * len(table),
            "language_events": [[said | {"style": None}] * (row % 30 == 0) for row in range(len(table))],
        }
        for key, rows in columns.items():
            kind = getattr(language, f"{key}_arrow_type")()
            table = table.set_column(table.column_names.index(key), key, pa.array(rows).cast(kind))
        pq.write_table(table.replace_schema_metadata(), path)


def write(folder):
    every = record(folder / "every-feature", FEATURES, 0)
    writer = scores.ScoreWriter(every, "progress", info={"model": "none"})
    for episode, length in enumerate(LENGTHS):
        writer.write_episode(episode, np.arange(0, length, 3), {"progress": np.arange(0, length, 3) / length})
    writer.finalize()
    few = dict(list(FEATURES.items())[:3])
    record(folder / "empty-language", few | language.language_feature_info(), 1)
    annotate(shutil.copytree(folder / "empty-language", folder / "language"))
    relative, other = record(folder / "relative", few, 2), record(folder / "plain", few, 3)
    dataset_tools.merge_datasets([relative, other], NAME, folder / "merged")
    dataset_tools.delete_episodes(other, [1], folder / "shortened", NAME)
    dataset_tools.recompute_stats(relative, relative_action=True, chunk_size=20)


def differences(source, export):
    before, after = (LeRobotDataset(NAME, root=root) for root in (source, export))
    if len(before) != len(after):
        yield "length"
    for index in range(min(len(before), len(after))):
        old, new = before[index], after[index]
        for key in old.keys() | new.keys():
            first, second = old.get(key, "absent"), new.get(key, "absent")
            if not (
                first.dtype == second.dtype and torch.equal(first, second)
                if torch.is_tensor(first)
                else first == second
            ):
                yield key
    if before.meta.features != after.meta.features:
        yield "features"
    for key, stored in before.meta.stats.items():
        for name, old in stored.items():
            new = after.meta.stats[key][name]
            # LeRobot's quantiles are estimates, and both sample other pictures.
            # Its tools renumber rows, episodes and tasks, but leave the statistics of those numbers.
            is_close = (
                name[0] == "q"
                or key.endswith("index")
                or np.allclose(old, new, 1e-3, 0.2 if key in before.meta.camera_keys else 1e-4)
            )
            if old.shape != new.shape or not is_close:
                yield f"stats/{key}/{name}"
    for path in source.glob("scores/*.parquet"):
        if repr(scores.load_scores(before, path.stem)[:]) != repr(scores.load_scores(after, path.stem)[:]):
            yield path.name


if __name__ == "__main__":
    logging.disable()
    if sys.argv[1] == "write":
        write(Path(sys.argv[2]))
    else:
        print(json.dumps(sorted(set(differences(*map(Path, sys.argv[2:]))))))
