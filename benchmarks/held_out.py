"""Chooses each robot's picture thresholds on the other robots. `benchmarks.accuracy` scores them."""

from collections import Counter, defaultdict

from benchmarks.picture_trials import false_alarms, is_found
from rayqc.calibration.sweep import KNOBS, retuned
from rayqc.config import Given
from rayqc.judging.config import Config
from rayqc.judging.session import Session
from rayqc.lake.snapshot import Snapshot
from rayqc.storage.location import Location


def robot_of(case):
    return case.partition("+")[0]


def merits(session, rule, planted):
    """For each robot, the rule's faults that are found, less the clean controls that it flags."""
    findings, merit = defaultdict(list), Counter()
    for finding in session.rows(f"select '{rule}' as rule, * from rule_{rule} where severity <> 'info'"):
        findings[finding["dataset"]].append(finding)
    for case, faults in planted.items():
        own = findings[case]
        merit[robot_of(case)] += sum(is_found(fault, own) for fault in faults) - len(false_alarms(faults, own))
    return merit


def thresholds(lake, planted):
    """Settings in which each threshold that `calibrate` sweeps is the middle of the other robots' best values."""
    defaults, chosen = dict.fromkeys(planted, Config(Given())), {}
    with Session(Snapshot(Location(lake)), defaults) as session:
        for knob in KNOBS:
            by_value = {}
            for value in knob.values:
                session.retune(retuned(defaults, knob, value), knob.setting)
                by_value[value] = merits(session, knob.rule, planted)
            session.retune(defaults, knob.setting)
            for robot in set(map(robot_of, planted)):
                elsewhere = {value: merit.total() - merit[robot] for value, merit in by_value.items()}
                best = [value for value in knob.values if elsewhere[value] == max(elsewhere.values())]
                cases = (case for case in planted if robot_of(case) == robot)
                chosen |= {f'datasets."{case}".{knob.setting}': best[len(best) // 2] for case in cases}
    return chosen
