"""Records a share of each real dataset's episodes on another convention, and scores the rules on them."""

import shutil
from itertools import product

import cv2
import numpy as np

from benchmarks.datasets import read
from benchmarks.scores import Case, judged, rules_in, sound_case
from benchmarks.signal_trials import LEFT_OUT, load, pairs_of, write_rows
from rayqc.calibration.faults import GRIPPER_KINDS, KINDS, TWO_CAMERA_KINDS, Fault
from rayqc.calibration.planting import planted_pictures, planted_rows
from rayqc.datasets.signals.contract import SignalSettings
from rayqc.datasets.signals.resolve import resolve
from rayqc.datasets.video.clips import as_picture, read_clip
from rayqc.datasets.video.encoding import ENCODINGS, encode

SHARES = (0.05, 0.25, 0.45)
MOST = 0.75
SIGNAL_KINDS = (
    "zero",
    "sign",
    "order",
    "pace",
    "offset",
    "factor",
    "degrees",
    "gripper",
    "polarity",
    "filler",
    "aborted",
)
CAMERA_KINDS = ("mirrored", "turned", "moved", "traded", "same-view")
# The others are wrong by themselves, however many episodes have them.
RELATIVE_KINDS = (
    "zero",
    "sign",
    "order",
    "pace",
    "degrees",
    "gripper",
    "polarity",
    "mirrored",
    "turned",
    "moved",
    "traded",
)
LEAST_EPISODES, LEAST_CLIPS = 8, 6
CLIP_S, CLIP_WIDTH = 3, 160


def trials_of(kinds):
    return [(kind, share) for kind in kinds for share in (*SHARES, *[MOST] * (kind in RELATIVE_KINDS))]


def some(numbers, share, random):
    return set(random.choice(list(numbers), max(1, int(share * len(numbers))), False).tolist())


def signal_faults(kind, pair, span):
    """The feature, dimension and strength of each. `span` is how far the busiest joint usually moves."""
    action, state = pair
    return {
        "zero": [(each.feature, each.index, span) for each in pair if each.kind not in ("delta", "velocity")],
        "sign": [(each.feature, each.index, None) for each in pair],
        "polarity": [(each.feature, each.index, None) for each in pair],
        "offset": [(action.feature, action.index, span / 4)],
        "gripper": [(action.feature, action.index, None)],
        "factor": [(action.feature, None, None)],
        "filler": [(action.feature, None, None)],
        "degrees": [(feature, None, None) for feature in {action.feature, state.feature}],
    }[kind]


def changed(kind, vectors, pair, other_pair, span):
    length = len(vectors["timestamp"])
    if KINDS[kind].target == "listing":
        rows = Fault(kind, 0, None, 0, length).kept_rows(length)
        return {key: values[: len(rows)] if key == "timestamp" else values[rows] for key, values in vectors.items()}
    if kind == "order":
        # Any two joints, where `inject` takes neighbours.
        vectors = {key: values.copy() for key, values in vectors.items()}
        for own, other in zip(pair, other_pair, strict=True):
            vectors[own.feature][:, [own.index, other.index]] = vectors[own.feature][:, [other.index, own.index]]
        return vectors
    faults = [Fault(kind, 0, None, 0, length, amount, *place) for *place, amount in signal_faults(kind, pair, span)]
    return planted_rows(lambda _: vectors, 0, faults)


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

        def span_of(state, episodes=episodes):
            return np.median([np.ptp(own[state.feature][:, state.index]) for own in episodes.values()])

        spans = np.array([span_of(state) for _, state in pairs])
        grippers = [(d, dimensions[d.drives]) for d in dimensions if d.role == "gripper" and d.drives is not None]
        for kind, share in trials_of(SIGNAL_KINDS):
            one, other = (pairs[place] for place in random.choice(np.flatnonzero(spans >= spans.max() / 3), 2, False))
            if kind in GRIPPER_KINDS:
                one = max(
                    filter(lambda pair: span_of(pair[1]), grippers), key=lambda pair: span_of(pair[1]), default=None
                )
            if not one or (kind in ("offset", "factor") and one[0].kind):
                continue
            odd = some(episodes, share, random)
            planted = {
                n: changed(kind, own, one, other, spans.max()) if n in odd else own for n, own in episodes.items()
            }
            write_rows(root := folder / f"{path.name}+{kind}+{share}", source, planted)
            trials[root] = kind, odd
    return cases_of(trials, folder, rules_in("batches"))


def score_cameras(paths, folder, seed):
    """On small copies of the first seconds of each episode, without rows. The first camera gets the fault."""
    shutil.rmtree(folder, ignore_errors=True)
    trials = {}
    for path in paths:
        source, random = read(path), np.random.default_rng(seed)
        clips = [clip for clip in source.dataset.clips if clip.is_present]
        cameras, numbers = (
            list(dict.fromkeys(keys)) for keys in ([c.camera for c in clips], [c.episode_index for c in clips])
        )
        if len(numbers) < LEAST_CLIPS:
            continue
        films = {(clip.episode_index, clip.camera): opening(source, clip) for clip in clips}
        for kind, share in trials_of(CAMERA_KINDS):
            other = cameras[-1] if kind in TWO_CAMERA_KINDS else None
            if other == cameras[0]:
                continue
            odd, root = some(numbers, share, random), folder / f"{path.name}+{kind}+{share}"
            faults = [Fault(kind, n, cameras[0], 0, len(films[n, cameras[0]]), other_camera=other) for n in odd]
            for number, camera in product(numbers, filter(None, (cameras[0], other))):
                pictures = planted_pictures(lambda *key, films=films: films[key], number, camera, faults)
                (root / camera).mkdir(parents=True, exist_ok=True)
                encode(pictures, clips[0].fps, ENCODINGS["h264-long"], root / camera / f"episode_{number:06d}.mp4")
            trials[root] = kind, odd
    return cases_of(trials, folder, {KINDS[kind].rule for kind in CAMERA_KINDS})


def opening(source, clip):
    frames = read_clip(source, clip, 0, min(clip.length, round(CLIP_S * clip.fps)))
    size = CLIP_WIDTH, CLIP_WIDTH * 3 // 4
    return [cv2.resize(as_picture(frame), size, interpolation=cv2.INTER_AREA) for frame in frames]


def cases_of(trials, folder, rules):
    """Where most episodes are planted, the others are the odd ones."""
    cases = []
    for (name, episode), findings in judged(trials, folder / "lake").items():
        (kind, odd), (dataset, _, share) = trials[folder / name], name.split("+")
        is_most = float(share) == MOST
        if (episode in odd) != is_most:
            outcome = "found" if any(finding["rule"] == KINDS[kind].rule for finding in findings) else "missed"
            cases.append(Case(dataset, f"{kind} in most" if is_most else kind, f"{share}:{episode}", outcome))
        else:
            cases.append(sound_case(dataset, f"{name}:{episode}", findings, rules))
    return cases
