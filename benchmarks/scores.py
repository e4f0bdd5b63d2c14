"""What every part of `benchmarks.accuracy` counts."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import rayqc
from rayqc.judging.rulebook import Rulebook


class Case(NamedTuple):
    """A fault that should be found, or a sound episode in which nothing should be."""

    dataset: str
    what: str
    """The kind of fault, or the rules that flagged the sound episode."""
    where: str
    outcome: str
    """`found`, `missed` or `abstained`; `clear`, `flagged` or `excluded`."""


def rules_in(*folders):
    return {rule.name for rule in Rulebook().rules.values() if Path(rule.path).parent.name in folders}


def judged(paths, lake, **options):
    """The findings above info, by dataset and episode. Every episode has an entry."""
    audit = rayqc.check(*paths, lake=lake, engine="local", **options)
    findings = {(each.dataset, verdict.episode_index): [] for each in audit.datasets for verdict in each.verdicts}
    for finding in rayqc.sql("from findings where severity <> 'info'", lake=lake).to_pylist():
        findings.get((finding["dataset"], finding["episode_index"]), []).append(finding)
    return findings


def sound_case(dataset, where, findings, rules):
    alarms = [finding for finding in findings if finding["rule"] in rules]
    outcome = "excluded" if any(f["implied_status"] == "FAIL" for f in alarms) else "flagged" if alarms else "clear"
    return Case(dataset, ", ".join(sorted({finding["rule"] for finding in alarms})), where, outcome)


def count(cases, *outcomes):
    return sum(case.outcome in outcomes for case in cases)


def show(title, cases, with_details):
    if faults := [case for case in cases if case.outcome in ("found", "missed")]:
        abstained = f", and {count(cases, 'abstained')} abstained" * bool(count(cases, "abstained"))
        print(f"{title}: found {count(faults, 'found')} of {len(faults)}{abstained}")
        for field in ("what", "dataset"):
            total = Counter(getattr(case, field) for case in faults)
            found = Counter(getattr(case, field) for case in faults if case.outcome == "found")
            print("   ", ", ".join(f"{name} {found[name]}/{total[name]}" for name in sorted(total)))
    if sound := count(cases, "clear", "flagged", "excluded"):
        flagged, excluded = count(cases, "flagged", "excluded"), count(cases, "excluded")
        print(f"{title}: flagged {flagged} of {sound} sound, excluded {excluded}")
    wrong = defaultdict(list)
    for case in cases:
        if case.outcome in ("flagged", "excluded") or (with_details and case.outcome == "missed"):
            wrong[case.outcome, case.what, case.dataset].append(case.where)
    for (outcome, what, dataset), places in sorted(wrong.items()):
        print(f"    {outcome}: {what} in {dataset}: {', '.join(places)}", flush=True)
