"""Datasets of states and actions alone."""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rayqc.calibration.demo.motion import NAMES, trajectories
from rayqc.datasets.lerobot import v2
from tests.support.editing import write_lines
from tests.support.helpers import faults

STATE, ACTION = "observation.state", "action"


def recorded(episode, length=240, style="together"):
    state, action = trajectories(np.random.default_rng([5, episode]), length, 30, style)
    return {STATE: state, ACTION: action}


def homed(episode, length=240):
    """As on a rig that starts each take from one pose, with every joint at a level of its own."""
    vectors = recorded(episode, length)
    is_joint = np.array(["joint" in name for name in NAMES])
    offsets = is_joint * (2.0 * np.arange(len(NAMES)) - vectors[STATE][0])
    return {key: values + offsets for key, values in vectors.items()}


def exported_rows(root, key, episode):
    table = pq.read_table(Path(root, "data"), filters=[("episode_index", "=", episode)])
    return np.array(table[key].to_pylist())


def write(name, episodes, names=NAMES, listed=None):
    """A v2.1 dataset with no camera."""
    root = Path(name)
    for number, vectors in enumerate(episodes):
        path = root / v2.DATA_PATH.format(episode_chunk=0, episode_index=number)
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table({key: list(values) for key, values in vectors.items()}), path)
    features = {
        key: {
            "dtype": "float64",
            "shape": [values.shape[1]],
            "names": names.get(key) if isinstance(names, dict) else names,
        }
        for key, values in episodes[0].items()
    }
    (root / "meta").mkdir()
    (root / "meta/info.json").write_text(json.dumps({"codebase_version": "v2.1", "fps": 30, "features": features}))
    lengths = [len(next(iter(vectors.values()))) for vectors in episodes]
    write_lines(
        root / v2.EPISODES,
        [{"episode_index": n, "length": length} | (listed or {}) for n, length in enumerate(lengths)],
    )
    return root


def episode_faults(columns="episode_index, rule", **options):
    return faults(columns, "episode_index is not null", **options)
