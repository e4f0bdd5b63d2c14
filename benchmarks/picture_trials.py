"""Plants picture faults in stretches of real datasets, before a lossy encode. `benchmarks.accuracy` scores them."""

import tempfile

import msgspec
import numpy as np

import rayqc
from rayqc.calibration.scoring import match
from rayqc.calibration.trials import Plan, plan_trials, write_trials
from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.datasets.video.encoding import ENCODINGS
from rayqc.storage.location import Location

PLANS = [
    Plan("black", 0.03),
    Plan("blur", 2),
    Plan("blur", 5),
    Plan("underexposure", 0.15),
    Plan("overexposure", 4),
    Plan("hunting", 0.3),
    Plan("freeze"),
    Plan("freeze"),
    *[Plan(None)] * 4,
]
# Known to be faulty before anything is planted.
LEFT_OUT = {("biso101-v21", 0)}
# A picture that barely changes cannot be seen to freeze.
LEAST_MOTION_MAD = 0.3
LEAST_IOU = 0.7


def is_found(fault, findings):
    return match(fault, findings).overlap >= LEAST_IOU


def false_alarms(faults, findings):
    """The clean controls that are flagged."""
    return {finding["episode_index"] for finding in findings} - {fault.episode_index for fault in faults}


def build(datasets, folder, seed):
    """One small dataset for each camera and codec, with the truth in faults.json."""
    for path in datasets:
        source = read_source(path.name, Location(path), LooseOptions())
        with tempfile.TemporaryDirectory() as lake:
            rayqc.check(path, lake=lake, engine="local")
            query = """
                select camera, episode_index, list(coalesce(mad, 0) order by frame_index) as mad
                from frame_metrics group by all
            """
            changes = rayqc.sql(query, lake=lake).to_pylist()
        for place, camera in enumerate(source.dataset.cameras):
            clips = [
                clip
                for clip in source.dataset.clips
                if clip.camera == camera.key and clip.is_present and (path.name, clip.episode_index) not in LEFT_OUT
            ]
            activity = {row["episode_index"]: np.array(row["mad"]) for row in changes if row["camera"] == camera.key}
            if not clips:
                continue
            is_moving = np.concatenate(list(activity.values())).mean() >= LEAST_MOTION_MAD
            plans = [plan for plan in PLANS if is_moving or plan.kind != "freeze"]
            for number, codec in enumerate(("av1", "h264", "h264-long")):
                root = folder / f"{path.name}+{place}+{codec}+{seed}"
                if not (root / "faults.json").exists():
                    trials = plan_trials(clips, plans, activity, np.random.default_rng([seed, place, number]))
                    write_trials(source, trials, ENCODINGS[codec], root)
                    (root / "faults.json").write_bytes(msgspec.json.encode([t.fault for t in trials if t.fault]))
