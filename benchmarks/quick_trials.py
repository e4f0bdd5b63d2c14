"""Holds a quick audit's findings against those of a full one. `benchmarks.accuracy` runs it."""

import shutil
from collections import Counter
from contextlib import suppress

import rayqc
from benchmarks.datasets import read
from benchmarks.scores import Case, judged, rules_in

SAME = ("rule", "camera", "start_frame", "end_frame", "severity")
# For faults of a whole episode, which the short trials of `picture_trials` lack.
RECODED = ("g1-v30", "biso101-v21", "chess-sim-loose", "aloha-loose", "gr1-sim-v20")
KINDS = (
    ("low-rate", 3), ("low-rate", 8), ("interleaved", None), ("channel-swap", None), ("covered", None), ("lag", 10),
    ("mirrored", None), ("moved", None), ("joined", None), ("crossed", None), ("same-view", None),
)  # fmt: skip


def build_whole_episodes(paths, folder, seed):
    """Copies in LeRobot's own encoding, so that they can be screened, each with one fault."""
    for path in (path for path in paths if path.name in RECODED):
        clean, dataset = folder / f"{path.name}+none", read(path).dataset
        filmed = {clip.camera for clip in dataset.clips if clip.is_present}
        if not clean.exists():
            numbers = [episode.episode_index for episode in dataset.episodes]
            rayqc.inject(path, clean, "none", episodes=numbers, cameras=sorted(filmed), codec="av1")
        yield clean
        for kind, strength in KINDS:
            root = folder / f"{path.name}+{kind}{strength or ''}"
            # Not every dataset has the cameras or the rows that a kind takes.
            with suppress(rayqc.RayqcError):
                if not root.exists():
                    rayqc.inject(clean, root, kind, strength=strength, codec="av1", seed=seed)
                yield root


def score(paths, full_lake, quick_lake):
    """A fault is found only with the same rule, frames and severity. Also prints how much was decoded."""
    shutil.rmtree(quick_lake, ignore_errors=True)
    full, quick = judged(paths, full_lake), judged(paths, quick_lake, quick=True)
    rules, cases = rules_in("pictures", "crossmodal", "batches"), []
    for (name, episode), findings in full.items():
        dataset, _, variant = name.partition("+")
        expected, got = (
            {tuple(finding[key] for key in SAME) for finding in own if finding["rule"] in rules}
            for own in (findings, quick[name, episode])
        )
        where = f"{variant}:{episode}"
        cases += [Case(dataset, fault[0], where, "found" if fault in got else "missed") for fault in expected]
        extra = ", ".join(sorted({fault[0] for fault in got} - {fault[0] for fault in expected}))
        cases.append(Case(dataset, extra, where, "flagged" if extra else "clear"))
    frames, decoded = Counter(), Counter()
    for row in rayqc.sql("from screening order by dataset", lake=quick_lake).to_pylist():
        frames[row["dataset"].partition("+")[0]] += row["frames"]
        decoded[row["dataset"].partition("+")[0]] += row["decoded_frames"]
    print("Decoded:", ", ".join(f"{name} {decoded[name] / frames[name]:.0%}" for name in +frames))
    return cases
