"""Records a share of each real dataset's episodes on another convention, and scores the rules on them."""

import shutil
from itertools import product

import numpy as np

from benchmarks.datasets import read
from benchmarks.scores import Case, judged, rules_in, sound_case
from benchmarks.signal_trials import LEFT_OUT, load, pairs_of, write_rows
from rayqc.calibration.faults import Fault
from rayqc.calibration.trials import Trial, write_trials
from rayqc.datasets.signals.contract import SignalSettings
from rayqc.datasets.signals.resolve import resolve
from rayqc.datasets.video.encoding import ENCODINGS

RULES = dict.fromkeys(("zero", "sign", "order", "pace"), "other-convention") | {"offset": "action-offset"}
SHARES = (0.05, 0.25, 0.45)
CAMERA_KINDS = ("mirrored", "turned", "moved")
LEAST_EPISODES, LEAST_CLIPS = 8, 6


def twice_as_fast(vectors):
    half = (len(vectors["timestamp"]) + 1) // 2
    return {key: values[:half] if key == "timestamp" else values[::2] for key, values in vectors.items()}


def changed(kind, vectors, pair, other_pair, span):
    """`span` is how far the busiest joint usually moves."""
    if kind == "pace":
        return twice_as_fast(vectors)
    vectors = {key: values.copy() for key, values in vectors.items()}
    for own, other in zip(pair, other_pair, strict=True):
        values = vectors[own.feature]
        if kind == "order":
            values[:, [own.index, other.index]] = values[:, [other.index, own.index]]
        elif kind == "sign":
            values[:, own.index] *= -1
        elif kind == "zero" and own.kind not in ("delta", "velocity"):
            values[:, own.index] += span
        elif kind == "offset" and own.side == "action":
            values[:, own.index] += span / 4
    return vectors


def score(paths, folder, seed):
    shutil.rmtree(folder, ignore_errors=True)
    trials = {}
    for path in paths:
        source, random = read(path), np.random.default_rng(seed)
        dimensions = resolve(source, SignalSettings(), {}).dimensions
        pairs = [pair for pair in pairs_of(dimensions) if pair[0].role == "joint"]
        if path.name in LEFT_OUT or not pairs or len(source.dataset.episodes) < LEAST_EPISODES:
            continue
        episodes = load(source, {dimension.feature for dimension in dimensions}, ())
        spans = np.median([[np.ptp(own[s.feature][:, s.index]) for _, s in pairs] for own in episodes.values()], axis=0)
        for kind, share in product(RULES, SHARES):
            one, other = (pairs[place] for place in random.choice(np.flatnonzero(spans >= spans.max() / 3), 2, False))
            if kind == "offset" and one[0].kind:
                continue
            odd = set(random.choice(list(episodes), max(1, int(share * len(episodes))), False).tolist())
            planted = {
                n: changed(kind, own, one, other, spans.max()) if n in odd else own for n, own in episodes.items()
            }
            write_rows(root := folder / f"{path.name}+{kind}+{share}", source, planted)
            trials[root] = kind, odd
    return cases_of(trials, folder)


def score_cameras(paths, folder, seed):
    """On the first two seconds of each episode, in the first camera."""
    shutil.rmtree(folder, ignore_errors=True)
    trials = {}
    for path in paths:
        source, random = read(path), np.random.default_rng(seed)
        filmed = [clip for clip in source.dataset.clips if clip.is_present]
        clips = [clip for clip in filmed if clip.camera == filmed[0].camera]
        for kind, share in product(CAMERA_KINDS, SHARES) if len(clips) >= LEAST_CLIPS else ():
            odd = set(random.choice(len(clips), max(1, int(share * len(clips))), False).tolist())
            ends = [min(clip.length, round(2 * clip.fps)) for clip in clips]
            stretches = [
                Trial(clip, 0, ends[n], Fault(kind, n, clip.camera, 0, ends[n]) if n in odd else None)
                for n, clip in enumerate(clips)
            ]
            write_trials(source, stretches, ENCODINGS["h264"], root := folder / f"{path.name}+{kind}+{share}")
            trials[root] = kind, odd
    return cases_of(trials, folder, {"camera-changed"})


def cases_of(trials, folder, rules=None):
    cases, rules = [], rules or rules_in("batches")
    for (name, episode), findings in judged(trials, folder / "lake").items():
        (kind, odd), dataset = trials[folder / name], name.partition("+")[0]
        if episode in odd:
            is_found = any(finding["rule"] == RULES.get(kind, "camera-changed") for finding in findings)
            cases.append(Case(dataset, kind, f"{name.rpartition('+')[2]}:{episode}", "found" if is_found else "missed"))
        else:
            cases.append(sound_case(dataset, f"{name}:{episode}", findings, rules))
    return cases
