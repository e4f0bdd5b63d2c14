"""Plants picture faults in stretches of real datasets, before a lossy encode, and scores the rules on them."""

import tempfile

import msgspec
import numpy as np

import rayqc
from benchmarks.datasets import SPOILT_FOOTAGE, read
from benchmarks.scores import Case, judged, rules_in, sound_case
from rayqc.calibration.faults import Fault
from rayqc.calibration.scoring import match
from rayqc.calibration.trials import Plan, plan_trials, write_trials
from rayqc.datasets.video.encoding import ENCODINGS

CODECS = ("av1", "h264", "h264-long")
PLANS = [
    Plan("black", 0.03),
    Plan("blur", 2),
    Plan("blur", 5),
    Plan("underexposure", 0.15),
    Plan("overexposure", 4),
    Plan("hunting", 0.3),
    Plan("freeze"),
    Plan("freeze"),
    Plan("torn"),
    Plan("green"),
    Plan("leftover"),
    *[Plan(None)] * 4,
]
# A picture that barely changes cannot be seen to freeze, and its frames all belong anywhere.
LEAST_MOTION_MAD = 0.3
# A narrower blur leaves a picture as it was.
LEAST_SIGMA_PIXELS = 0.6
LEAST_IOU = 0.7


def changes_of(path):
    """Each clip's width, and its picture change by frame."""
    with tempfile.TemporaryDirectory() as lake:
        rayqc.check(path, lake=lake, engine="local")
        query = """
            select camera, episode_index, max(frame_width) as width, list(coalesce(mad, 0) order by frame_index) as mad
            from frame_metrics group by all order by all
        """
        return rayqc.sql(query, lake=lake).to_pylist()


def build(path, spoilt, folder, seed, codecs):
    """One small dataset for each camera and codec, with the truth in faults.json. Each camera gets `codecs`."""
    source, changes = read(path), None
    for place, camera in enumerate(source.dataset.cameras):
        clips = [
            clip
            for clip in source.dataset.clips
            if clip.camera == camera.key and clip.is_present and (path.name, clip.episode_index) not in spoilt
        ]
        for turn in range(codecs if clips else 0):
            number = (turn + place + len(path.name)) % len(CODECS)
            root = folder / f"{path.name}+{place}+{CODECS[number]}"
            if not (root / "faults.json").exists():
                changes = changes or changes_of(path)
                own = [row for row in changes if row["camera"] == camera.key]
                activity = {row["episode_index"]: np.array(row["mad"]) for row in own}
                is_moving = np.concatenate(list(activity.values())).mean() >= LEAST_MOTION_MAD
                plans = [
                    plan
                    for plan in PLANS
                    if (is_moving or plan.kind not in ("freeze", "leftover"))
                    and (plan.kind != "blur" or plan.strength * own[0]["width"] / 640 >= LEAST_SIGMA_PIXELS)
                ]
                trials = plan_trials(clips, plans, activity, np.random.default_rng([seed, place, number]))
                write_trials(source, trials, ENCODINGS[CODECS[number]], root)
                (root / "faults.json").write_bytes(msgspec.json.encode([t.fault for t in trials if t.fault]))
            yield root


def build_all(paths, labels, folder, seed, codecs):
    spoilt = SPOILT_FOOTAGE | {
        (label["dataset"], label["episode_index"])
        for label in labels
        if label["camera"] and label["label"] != "sound" and label["rule"] != "low-frame-rate"
    }
    return [root for path in paths for root in build(path, spoilt, folder, seed, codecs)]


def score(paths, labels, folder, seed, codecs, **options):
    roots = {root.name: root for root in build_all(paths, labels, folder, seed, codecs)}
    planted = {
        (name, fault.episode_index): fault
        for name, root in roots.items()
        for fault in msgspec.json.decode((root / "faults.json").read_bytes(), type=list[Fault])
    }
    cases, rules = [], rules_in("pictures")
    for (name, episode), findings in (judged(roots.values(), folder / "lake", **options) if roots else {}).items():
        dataset, _, variant = name.partition("+")
        if fault := planted.get((name, episode)):
            outcome = "found" if match(fault, findings).overlap >= LEAST_IOU else "missed"
            cases.append(Case(dataset, fault.kind, f"{variant}:{episode}", outcome))
        else:
            cases.append(sound_case(dataset, f"{variant}:{episode}", findings, rules))
    return cases
