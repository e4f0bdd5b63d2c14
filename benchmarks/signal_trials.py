"""Plants signal faults in copies of real datasets, one fault a copy. `benchmarks.accuracy` scores them."""

import json

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rayqc.calibration.faults import Fault
from rayqc.calibration.planting import planted_rows
from rayqc.calibration.scoring import match
from rayqc.datasets.lerobot import v2
from rayqc.datasets.rows import as_matrix, read_episodes
from rayqc.datasets.signals.contract import SignalSettings
from rayqc.datasets.signals.resolve import resolve
from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.storage.location import Location

KINDS = ("spike", "step", "stuck", "flip", "action-shift", "degrees")
# Its state is stuck before anything is planted, and DROID's one joint value a row is no trajectory.
LEFT_OUT = ("ur-v30", "droid-v30")


def load(path):
    source = read_source(path.name, Location(path), LooseOptions())
    dimensions = resolve(source, SignalSettings(), {}).dimensions
    features = {dimension.feature for dimension in dimensions}
    rows = read_episodes(source, [episode.episode_index for episode in source.dataset.episodes])
    return (
        source,
        dimensions,
        {n: {key: as_matrix(table[key], np.float64).values for key in features} for n, table in rows},
    )


def plan(kind, dimensions, episodes, fps, random):
    """On a joint that moves at least a third as far as the episode's busiest."""
    episode = int(random.choice(list(episodes)))
    pairs = [
        (action, dimensions[action.drives])
        for action in dimensions
        if action.drives is not None and action.role == "joint"
    ]
    spans = np.array([np.ptp(episodes[episode][state.feature][:, state.index]) for _, state in pairs])
    action, state = pairs[random.choice(np.flatnonzero(spans >= spans.max() / 3))]
    series = episodes[episode][state.feature][:, state.index]
    rows, start = len(series), int(random.integers(round(0.15 * len(series)), round(0.85 * len(series))))
    if kind == "stuck":
        # Where the joint moves; at rest, a stuck sensor reads true.
        size = round(2 * fps)
        moved = np.ptp(np.lib.stride_tricks.sliding_window_view(series, size), axis=1)
        start = int(random.choice(np.flatnonzero(moved >= 0.2 * np.ptp(series))))
        return Fault(kind, episode, None, start, start + size, None, state.feature, state.index)
    return {
        "spike": Fault(
            kind, episode, None, start, start + 1, random.choice([-0.2, 0.2]).item(), state.feature, state.index
        ),
        "step": Fault(kind, episode, None, start, rows, random.choice([-0.2, 0.2]).item(), state.feature, state.index),
        "flip": Fault(kind, episode, None, 0, rows, None, action.feature, action.index),
        "action-shift": Fault(
            kind, episode, None, 0, rows, round(0.5 * fps) * random.choice([-1, 1]).item(), action.feature
        ),
        "degrees": Fault(kind, episode, None, 0, rows, None, state.feature),
    }[kind]


def write(root, source, episodes, faults, factor=1):
    for number in episodes:
        vectors = planted_rows(episodes.__getitem__, number, faults)
        path = root / v2.DATA_PATH.format(episode_chunk=0, episode_index=number)
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table({key: list(values * factor) for key, values in vectors.items()}), path)
    (root / "meta").mkdir()
    kept = {
        f.key: {"dtype": f.dtype, "shape": f.shape, "names": f.names}
        for f in source.dataset.features
        if f.key in vectors
    }
    info = {
        "codebase_version": "v2.1",
        "fps": source.dataset.fps,
        "robot_type": source.dataset.robot_type,
        "features": kept,
    }
    (root / "meta/info.json").write_text(json.dumps(info))
    if "meta/modality.json" in source.files:
        (root / "meta/modality.json").write_bytes(source.root.read("meta/modality.json"))
    (root / "faults.json").write_bytes(msgspec.json.encode(faults))


def build(datasets, folder, seed, repeats=6):
    for path in datasets:
        if path.name in LEFT_OUT:
            continue
        source, dimensions, episodes = load(path)
        random = np.random.default_rng(seed)
        for kind in KINDS:
            # Other units show only beside other episodes.
            for repeat in range(0 if kind == "degrees" and len(episodes) < 3 else repeats):
                fault = plan(kind, dimensions, episodes, source.dataset.fps, random)
                write(folder / f"{path.name}+{kind}+{repeat}", source, episodes, [fault])


def names(fault, joint, finding):
    """Whether a finding has the fault's rule, episode, joint and rows."""
    if (finding["rule"], finding["episode_index"]) != (fault.rule, fault.episode_index):
        return False
    if fault.kind == "stuck":
        is_placed = match(fault, [finding]).overlap >= 0.7
    else:
        is_placed = fault.kind not in ("spike", "step") or abs(finding["start_frame"] - fault.start_frame) <= 1
    return is_placed and joint in f"{finding['dimension']} {finding['message']}"
