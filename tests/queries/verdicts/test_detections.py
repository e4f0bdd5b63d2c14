"""Arbitration, on literal rows."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from rayqc.judging.rulebook import Rulebook
from rayqc.outputs.summary import STATUSES
from tests.support.frames import CAMERA, filmed
from tests.support.literal import evaluate

RULES = Rulebook().rules
CONTRACT = [
    {"id": 0, "dimension": "state[a]"},
    {"id": 1, "dimension": "state[b]"},
    {"id": 2, "dimension": "action[a]", "drives": 0},
]
KNOWN = {"declared_datasets": [{"fps": 10}], "contract": CONTRACT}


def found(rule, start=10, end=30, severity="medium", episode=0, **more):
    place = {"episode_index": episode, "start_frame": start, "end_frame": end}
    return {"rule": rule, "severity": severity} | place | more


def waiving(*rules):
    return {"waivers": [{"rule": rule, "reason": "It is meant."} for rule in rules]}


def explanations(*detected, settings=None):
    query = "select rule, explained_by from detections order by all"
    return evaluate(query, settings, rule_findings=list(detected), **KNOWN)


@pytest.mark.parametrize(
    ("cause", "is_explained"),
    [
        (found("black", 10, 30, "high", camera="top"), True),
        (found("black", 12, 28, "high", camera="top"), True),
        (found("black", 13, 30, "high", camera="top"), False),
        (found("black", 10, 30, "high", camera="left"), False),
        (found("black", 10, 30, "high", 1, camera="top"), False),
        (found("covered", 10, 30, "medium", camera="top"), False),
        (found("blur", 0, 60, "high", camera="top"), False),
    ],
    ids=["covers", "but for its edges", "in part", "other camera", "other episode", "less severe", "not listed"],
)
def test_a_cause_must_be_listed_as_severe_and_cover_it(cause, is_explained):
    freeze = found("freeze", severity="high", camera="top")
    assert ("freeze", cause["rule"] if is_explained else None) in explanations(cause, freeze)


def test_a_waived_finding_explains_nothing():
    pair = found("black", severity="high", camera="top"), found("blur", camera="top")
    assert explanations(*pair) == [("black", None), ("blur", "black")]
    assert explanations(*pair, settings=waiving("black")) == [("black", None), ("blur", None)]


@pytest.mark.parametrize(("dimension", "cause"), [("state[a]", "spike"), ("action[a]", "spike"), ("state[b]", None)])
def test_a_joint_explains_only_its_own_findings(dimension, cause):
    pair = found("spike", dimension="state[a]"), found("extreme-value", dimension=dimension)
    assert explanations(*pair) == [("extreme-value", cause), ("spike", None)]


def test_of_copies_the_best_is_kept_and_of_equals_the_first():
    copies = [found("duplicate-episode", None, None, "high", n, twin_group=n // 3 * 3) for n in range(9)]
    others = [found("black", severity="high", episode=3), found("blur", episode=4), found("blur", episode=7)]
    query = "select episode_index from findings where rule = 'duplicate-episode'"
    assert evaluate(query, rule_findings=copies + others, **KNOWN) == [(n,) for n in (1, 2, 3, 4, 7, 8)]


def test_the_reference_gives_a_frame_to_the_first_rule_and_gates_what_is_left():
    detected = [
        found("black", 0, 10, "high", camera=CAMERA),
        found("exposure", 0, 13, camera=CAMERA),
        found("blur", 0, 30, camera=CAMERA),
        found("freeze", 5, 45, camera=CAMERA),
    ]
    query = "select rule, start_frame, end_frame, start_ns, explained_by from detections order by rule"
    assert evaluate(query, preset="reference", rule_findings=detected, **KNOWN, **filmed({})) == [
        ("black", 0, 10, 0, None),
        ("blur", 10, 30, 10**9, None),
        ("exposure", 0, 13, 0, "black"),
        ("freeze", 30, 45, 3 * 10**9, None),
    ]


ENTANGLED = sorted({name for rule in RULES.values() if rule.explained_by for name in (rule.name, *rule.explained_by)})
SPANS = st.sampled_from([(0, 60), (10, 30), (11, 12), (25, 50), (None, None)])
FAULTS = st.builds(
    lambda rule, span, severity, kind, place: found(rule, *span, severity, kind=kind, **place),
    st.sampled_from(ENTANGLED),
    SPANS,
    st.sampled_from(["info", "medium", "high", "critical"]),
    st.sampled_from(["defect", "defect", "incomplete"]),
    st.sampled_from([{}, {"camera": CAMERA}, {"dimension": "state[a]"}, {"dimension": "action[a]"}]),
)


def status_alone(fault):
    if fault["kind"] == "incomplete":
        return "INCOMPLETE"
    return {"info": "PASS", "medium": "WARN"}.get(fault["severity"], "FAIL")


@settings(max_examples=40, phases=[Phase.generate])
@given(st.lists(FAULTS, min_size=2, max_size=14), st.sets(st.sampled_from(ENTANGLED), max_size=6))
def test_a_status_is_that_of_the_worst_unwaived_fault_whatever_else_is_found(faults, waived):
    """Episode n has the first n faults. So adding a fault never improves a status, and a waiver hides no other."""
    detected = [fault | {"episode_index": n} for n in range(len(faults) + 1) for fault in faults[:n]]
    episodes = [{"episode_index": n} for n in range(len(faults) + 1)]
    statuses = evaluate(
        "select status from verdicts", waiving(*waived), rule_findings=detected, episodes=episodes, **KNOWN
    )
    alone = ["PASS" if fault["rule"] in waived else status_alone(fault) for fault in faults]
    assert statuses == [(max(["PASS", *alone[:n]], key=STATUSES.index),) for n in range(len(faults) + 1)]
