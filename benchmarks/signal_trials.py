"""Plants signal faults in copies of real datasets, one fault a copy, and scores the rules on them."""

import shutil
from math import ceil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import replace

import rayqc
from benchmarks.datasets import read
from benchmarks.forms import placed, write_metadata
from benchmarks.scores import Case, judged
from rayqc.calibration.faults import Fault
from rayqc.calibration.planting import planted_rows
from rayqc.calibration.scoring import match
from rayqc.datasets.lerobot import v2
from rayqc.datasets.rows import as_matrix, read_episodes
from rayqc.datasets.signals.contract import SignalSettings
from rayqc.datasets.signals.resolve import resolve

KINDS = ("spike", "step", "stuck", "flip", "action-shift", "degrees")
# Their states are stuck before anything is planted, and DROID's one joint value a row is no trajectory.
LEFT_OUT = ("ur-v30", "so101-stuck-v30", "droid-v30")
MOST_EPISODES = 12
STUCK_S = 2


def pairs_of(dimensions):
    """Each action with the state that it drives: joints if there are any, else poses."""
    pairs = [(action, dimensions[action.drives]) for action in dimensions if action.drives is not None]
    joints, poses = ([pair for pair in pairs if pair[0].role == role] for role in ("joint", "pose"))
    return joints or poses


def load(source, features, increments):
    """A state of increments is added up, so that a fault is the same move of the robot in every dataset."""
    numbers = [episode.episode_index for episode in source.dataset.episodes[:MOST_EPISODES]]
    return {
        number: {
            key: np.cumsum(values, axis=0) if key in increments else values
            for key in (*features, "timestamp")
            for values in [as_matrix(table[key], np.float64).values]
        }
        for number, table in read_episodes(source, numbers)
    }


def plan(kind, pairs, episodes, fps, random):
    """On a joint that moves at least a third as far as the episode's busiest."""
    episode = int(random.choice(list(episodes)))
    spans = np.array([np.ptp(episodes[episode][state.feature][:, state.index]) for _, state in pairs])
    action, state = pairs[random.choice(np.flatnonzero(spans >= spans.max() / 3))]
    series = episodes[episode][state.feature][:, state.index]
    rows, start = len(series), int(random.integers(round(0.15 * len(series)), round(0.85 * len(series))))
    if kind == "stuck":
        # Where the joint moves; at rest, a stuck sensor reads true.
        size = min(round(STUCK_S * fps), rows)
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
            kind, episode, None, 0, rows, ceil(0.5 * fps) * random.choice([-1, 1]).item(), action.feature
        ),
        "degrees": Fault(kind, episode, None, 0, rows, None, state.feature),
    }[kind]


def write_rows(root, source, episodes):
    for number, vectors in episodes.items():
        columns = {key: values.ravel() if key == "timestamp" else list(values) for key, values in vectors.items()}
        pq.write_table(pa.table(columns), placed(root, v2.DATA_PATH, number))
    features = [feature for feature in source.dataset.features if feature.key in vectors]
    lengths = {number: len(own["timestamp"]) for number, own in episodes.items()}
    write_metadata(root, source, source.dataset.fps, features, lengths)


def planted(episodes, increments, fault):
    for number in episodes:
        vectors = planted_rows(episodes.__getitem__, number, [fault])
        yield number, vectors | {key: np.diff(vectors[key], axis=0, prepend=0) for key in increments}


def names(fault, joint, finding, true_series):
    """Whether a finding has the fault's rule, joint and rows."""
    if finding["rule"] != fault.rule:
        return False
    if fault.kind == "stuck":
        # Where the joint rested before, nothing shows at which row its sensor stopped.
        start = fault.start_frame
        first = start - int(np.argmax(np.r_[true_series[:start][::-1], np.inf] != true_series[start]))
        is_placed = max(match(replace(fault, start_frame=row), [finding]).overlap for row in (first, start)) >= 0.7
    else:
        is_placed = fault.kind not in ("spike", "step") or abs(finding["start_frame"] - fault.start_frame) <= 1
    return is_placed and joint in f"{finding['dimension']} {finding['message']}"


def score(originals, paths, folder, seed, repeats):
    """The faults go into `paths`, on the joints that their `originals` are known to have."""
    shutil.rmtree(folder, ignore_errors=True)
    trials = {}
    for original, path in zip(originals, paths, strict=True):
        dimensions = resolve(read(original), SignalSettings(), {}).dimensions
        if path.name in LEFT_OUT or not (pairs := pairs_of(dimensions)):
            continue
        source, random = read(path), np.random.default_rng(seed)
        increments = {d.feature for d in dimensions if d.side == "state" and d.kind == "delta"}
        episodes = load(source, {dimension.feature for dimension in dimensions}, increments)
        for kind in KINDS:
            # Other units show only beside other episodes.
            for repeat in range(0 if kind == "degrees" and len(episodes) < 3 else repeats):
                fault = plan(kind, pairs, episodes, source.dataset.fps, random)
                root = folder / f"{path.name}+{kind}+{repeat}"
                write_rows(root, source, dict(planted(episodes, increments, fault)))
                trials[root] = fault, episodes[fault.episode_index][fault.feature][:, fault.dimension or 0]
    findings = judged(trials, lake := folder / "lake")
    contract = rayqc.sql("select dataset, feature, index, name from contract", lake=lake).to_pylist()
    joints = {(row["dataset"], row["feature"], row["index"]): f"[{row['name']}]" for row in contract}
    unchecked = rayqc.sql("select dataset, rule from coverage where episodes_checked = 0", lake=lake).to_pylist()
    cases = []
    for root, (fault, series) in trials.items():
        joint = joints.get((root.name, fault.feature, fault.dimension), "")
        is_found = any(names(fault, joint, finding, series) for finding in findings[root.name, fault.episode_index])
        has_abstained = {"dataset": root.name, "rule": fault.rule} in unchecked
        outcome = "found" if is_found else "abstained" if has_abstained else "missed"
        where = f"{root.name.rpartition('+')[2]}:{fault.episode_index}{joint}{fault.start_frame}"
        cases.append(Case(root.name.partition("+")[0], fault.kind, where, outcome))
    return cases
