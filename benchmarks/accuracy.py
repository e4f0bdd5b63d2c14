"""Every accuracy figure, from one command: planted faults, false alarms, pairing, lag and duplicates."""

import argparse
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import msgspec

import rayqc
from benchmarks import crossmodal, held_out, picture_trials, signal_trials
from benchmarks.datasets import NAMES
from benchmarks.picture_trials import false_alarms, is_found
from rayqc.calibration.faults import Fault
from rayqc.judging.rulebook import Rulebook


def rules_in(folder):
    return {rule.name for rule in Rulebook().rules.values() if Path(rule.path).parent.name == folder}


def planted_in(case):
    truth = case / "faults.json"
    return msgspec.json.decode(truth.read_bytes(), type=list[Fault]) if truth.exists() else []


def judged(cases, lake, **options):
    """Each case's planted faults, its episode count and its findings above info."""
    audit, findings = rayqc.check(*cases, lake=lake, engine="local", **options), defaultdict(list)
    for finding in rayqc.sql("from findings where severity <> 'info'", lake=lake).to_pylist():
        findings[finding["dataset"]].append(finding)
    episodes = {summary.dataset: len(summary.verdicts) for summary in audit.datasets}
    for case in cases:
        yield case.name, planted_in(case), episodes[case.name], findings[case.name]


def show(title, found, planted):
    details = ", ".join(f"{kind} {found[kind]}/{count}" for kind, count in planted.items())
    print(
        f"{title}: {found.total()} of {planted.total()} ({found.total() / planted.total():.0%}); {details}", flush=True
    )


def pictures(datasets, folder, seed):
    picture_trials.build(datasets, folder / "pictures", seed)
    rules = rules_in("pictures")
    cases, lake = sorted(folder.glob(f"pictures/*+{seed}")), folder / f"picture-lake-{seed}"

    def score(title, **options):
        found, planted, clean, alarms = Counter(), Counter(), 0, 0
        for _, faults, episodes, findings in judged(cases, lake, **options):
            planted.update(fault.kind for fault in faults)
            found.update(fault.kind for fault in faults if is_found(fault, findings))
            clean += episodes - len(faults)
            alarms += len(false_alarms(faults, [finding for finding in findings if finding["rule"] in rules]))
        show(f"Pictures, {title}, with {alarms} of {clean} clean controls flagged", found, planted)

    score("defaults")
    score("reference", preset="reference")
    score("chosen on other robots", settings=held_out.thresholds(lake, {case.name: planted_in(case) for case in cases}))


def signals(datasets, folder, seed):
    shutil.rmtree(folder / "signals", ignore_errors=True)
    signal_trials.build(datasets, folder / "signals", seed)
    found, planted = Counter(), Counter()
    lake = folder / "signals/lake"
    trials = list(judged(sorted(folder.glob("signals/*+*")), lake))
    contract = rayqc.sql("select dataset, feature, index, name from contract", lake=lake).to_pylist()
    joints = {(row["dataset"], row["feature"], row["index"]): f"[{row['name']}]" for row in contract}
    for name, (fault,), _, findings in trials:
        planted[fault.kind] += 1
        joint = joints.get((name, fault.feature, fault.dimension), "")
        found[fault.kind] += any(signal_trials.names(fault, joint, finding) for finding in findings)
    show("Signals", found, planted)


def untouched(datasets, folder):
    rules, flagged, total = rules_in("pictures") | rules_in("signals") | rules_in("crossmodal"), defaultdict(set), 0
    for name, _, episodes, findings in judged(datasets, folder / "untouched-lake"):
        total += episodes
        for finding in (finding for finding in findings if finding["rule"] in rules):
            flagged[name, finding["rule"]].add(finding["episode_index"])
    print(f"Untouched, {total} episodes:", *(f"\n  {name} {rule} {found}" for (name, rule), found in flagged.items()))


if __name__ == "__main__":
    parts = ["untouched", "pictures", "signals", "crossmodal"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public test datasets")
    parser.add_argument("folder", type=Path, help="where the trials are made, and used again")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--parts", nargs="*", choices=parts, default=parts)
    options = parser.parse_args()
    real = [options.data.absolute() / name for name in NAMES]
    if "untouched" in options.parts:
        untouched(real, options.folder)
    if "pictures" in options.parts:
        pictures(real, options.folder, options.seed)
    if "signals" in options.parts:
        signals(real, options.folder, options.seed)
    if "crossmodal" in options.parts:
        crossmodal.main(options.data.absolute(), options.folder.absolute(), options.seed)
