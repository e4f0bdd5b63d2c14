"""Scores the picture, signal and cross-modal rules on untouched datasets, against the model-labelled labels.csv."""

import argparse
import csv
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import rayqc
from benchmarks.accuracy import rules_in

# Episodes with a real fault that labels.csv, which lists only samples, does not have. None is all of them.
NOT_SOUND = {
    "biso101-v21": [0],  # A black camera and a slow one.
    "cr5b-v21": [10],  # Row 0 is 0.11 rad from the rows after it, in which the arm rests.
    "droid-v30": None,  # Values out of range.
    "hands-v30": None,  # The state trails its action by 0.9 s.
    "ur-v30": None,  # A stuck state.
}


class Score(NamedTuple):
    sound: Counter
    """Episodes, by dataset."""
    alarms: dict
    """The sound episodes that are flagged, by dataset and rule."""
    excluded: set
    faults: list
    missed: list

    @property
    def flagged(self):
        return {(dataset, episode) for (dataset, _), episodes in self.alarms.items() for episode in episodes}


def reports(finding, label):
    """Under any rule's name, since a better rule may give a fault another."""
    if label["camera"] and not f".{finding['camera']}".endswith(f".{label['camera']}"):
        return False
    if not label["start_frame"]:
        return finding["rule"] == label["rule"]
    # A finding on the whole episode does not show that a brief fault was seen.
    start, end = int(label["start_frame"]), int(label["end_frame"])
    return (
        finding["start_frame"] is not None
        and max(start, finding["start_frame"]) <= min(end, finding["end_frame"])
        and finding["end_frame"] - finding["start_frame"] <= 10 * (end - start + 2)
        and (finding["camera"] is None) == (not label["camera"])
    )


def score(data, lake):
    # The crashed recording has a planted fault, and no episodes that can be read.
    sources = [path for path in sorted(data.glob("*-*/")) if path.name != "crashed-v30"]
    audit = rayqc.check(*sources, lake=lake, engine="local")
    with (data / "labels.csv").open(newline="") as file:
        labels = list(csv.DictReader(file))
    doubtful = {(label["dataset"], int(label["episode_index"])) for label in labels if label["label"] != "sound"}
    sound = {
        (summary.dataset, verdict.episode_index)
        for summary in audit.datasets
        if NOT_SOUND.get(summary.dataset, []) is not None
        for verdict in summary.verdicts
        if verdict.episode_index not in NOT_SOUND.get(summary.dataset, [])
    } - doubtful

    findings, alarms, excluded = defaultdict(list), defaultdict(set), set()
    rules = rules_in("pictures") | rules_in("signals") | rules_in("crossmodal")
    for finding in rayqc.sql("from findings where severity <> 'info'", lake=lake).to_pylist():
        findings[episode := (finding["dataset"], finding["episode_index"])].append(finding)
        if episode in sound and finding["rule"] in rules:
            alarms[finding["dataset"], finding["rule"]].add(finding["episode_index"])
            excluded |= {episode} if finding["implied_status"] == "FAIL" else set()
    faults = [label for label in labels if label["label"] == "fault"]
    missed = [
        label
        for label in faults
        if not any(reports(finding, label) for finding in findings[label["dataset"], int(label["episode_index"])])
    ]
    return Score(Counter(dataset for dataset, _ in sound), dict(alarms), excluded, faults, missed)


def show(result):
    print(f"Sound episodes flagged: {len(result.flagged)} of {result.sound.total()}; excluded: {len(result.excluded)}")
    for (dataset, rule), episodes in sorted(result.alarms.items()):
        print(f"  {dataset} {rule}: {sorted(episodes)} of {result.sound[dataset]}")
    print(f"Labelled faults found: {len(result.faults) - len(result.missed)} of {len(result.faults)}")
    labelled, missed = (
        Counter((each["dataset"], each["rule"]) for each in own) for own in (result.faults, result.missed)
    )
    for (dataset, rule), count in sorted(labelled.items()):
        print(f"  {dataset} {rule}: {count - missed[dataset, rule]} of {count}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public test datasets")
    parser.add_argument("--lake", help="a lake to use again")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        show(score(arguments.data, arguments.lake or scratch))
