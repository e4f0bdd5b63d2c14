"""Scores the picture, signal and cross-modal rules on untouched datasets, against the model-labelled labels.csv."""

from benchmarks.datasets import NOT_SOUND
from benchmarks.scores import Case, judged, rules_in, sound_case


def reports(finding, label, stride):
    """Under any rule's name, since a better rule may give a fault another."""
    if label["camera"] and not f".{finding['camera']}".endswith(f".{label['camera']}"):
        return False
    if label["start_frame"] is None:
        return finding["rule"] == label["rule"]
    # A finding on the whole episode does not show that a brief fault was seen.
    start, end = label["start_frame"] / stride, label["end_frame"] / stride
    return (
        finding["start_frame"] is not None
        and max(start, finding["start_frame"]) <= min(end, finding["end_frame"])
        and finding["end_frame"] - finding["start_frame"] <= 10 * (end - start + 2)
        and (finding["camera"] is None) == (not label["camera"])
    )


def is_kept(label, stride):
    """A glitch in one row is gone when that row is dropped."""
    return label["start_frame"] is None or -(-label["start_frame"] // stride) * stride < label["end_frame"]


def score(paths, labels, lake, stride=1):
    """`stride` is how many recorded rows each row of these datasets stands for."""
    findings, rules = judged(paths, lake), rules_in("pictures", "signals", "crossmodal", "batches")
    doubtful = {(label["dataset"], label["episode_index"]) for label in labels if label["label"] != "sound"}
    cases = [
        sound_case(dataset, str(episode), own, rules)
        for (dataset, episode), own in findings.items()
        if (dataset, episode) not in doubtful and episode not in (NOT_SOUND.get(dataset, [-1]) or [episode])
    ]
    for label in labels:
        own = findings.get((label["dataset"], label["episode_index"]))
        if label["label"] == "fault" and own is not None and is_kept(label, stride):
            outcome = "found" if any(reports(finding, label, stride) for finding in own) else "missed"
            cases.append(
                Case(label["dataset"], label["rule"], f"{label['episode_index']}:{label['start_frame']}", outcome)
            )
    return cases
