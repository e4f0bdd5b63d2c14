"""Data flows one way through queries/, as imports do through the packages."""

import re
from pathlib import Path
from typing import get_args

import pytest

from rayqc.judging.dependencies import names_in_built_in, reads_of_file
from rayqc.judging.rulebook import QUERIES, Need, Rulebook, layers
from tests.support.literal import evaluate

BOOK = Rulebook()
CONFIGURED = {"rules", "waivers", "is_enabled", "is_reference"}
MAY_READ = {
    "staging": {"lake", "staging"},
    "intermediate": {"staging", "intermediate", "settings", "shared settings"},
    "detectors": {"staging", "intermediate", "own settings", "shared settings"},
    "verdicts": {"staging", "intermediate", "verdicts", "settings", "shared settings", "all findings", "configuration"},
}


def kind_of(name, reader):
    schema = name.partition(".")[0].replace("_", "-")
    if "." in name and schema in BOOK.tunable:
        return "shared settings" if schema in BOOK.shared else "own settings" if schema == reader else "settings"
    if name.startswith("stored_") or name.startswith("read_"):
        return "lake"
    if name.startswith("rule_"):
        return "all findings" if name == "rule_findings" else "a rule"
    return "configuration" if name in CONFIGURED else layers().get(name) if name in BOOK.views else None


def trespasses(layer, name, sql):
    kinds = {read: kind_of(read, name) for read in reads_of_file(sql).names}
    return sorted(read for read, kind in kinds.items() if kind and kind not in MAY_READ[layer])


def test_each_file_reads_only_what_its_layer_may():
    files = BOOK.views | {name: rule.sql for name, rule in BOOK.rules.items()}
    assert {name: found for name, sql in files.items() if (found := trespasses(layers()[name], name, sql))} == {}


@pytest.mark.parametrize(
    ("sql", "read"),
    [
        ("from intervals(rule_black, 0, 0)", "rule_black"),
        ("select 1 where exists (from verdicts)", "verdicts"),
        ("with findings as (from findings) from findings", "findings"),
        ("select blur.max_gap_s(dataset) from clips", "blur.max_gap_s"),
        ("from clips, stored_frames", "stored_frames"),
    ],
)
def test_a_detector_that_trespasses_is_caught(sql, read):
    assert trespasses("detectors", "freeze", sql) == [read]


def test_the_quick_reading_of_a_built_in_file_agrees_with_the_parser():
    def steps(names):
        return {name for name in names if kind_of(name, "") or name == "is_ignored"}

    for name, sql in (BOOK.views | {name: rule.sql for name, rule in BOOK.rules.items()}).items():
        assert steps(names_in_built_in(sql)) == steps(reads_of_file(sql).names), name


def test_one_view_reads_the_rules_results():
    assert [name for name, sql in BOOK.views.items() if "rule_findings" in reads_of_file(sql).names] == ["detections"]


def test_what_a_rule_may_need_is_what_the_evidence_view_has():
    views = {"episodes": [{"episode_index": 0}], "declared_datasets": [{}], "extras": [{}]}
    assert {needs for (needs,) in evaluate("select needs from evidence", **views)} == set(get_args(Need))


def test_each_rule_has_a_test_of_its_name():
    folder = Path(__file__).parent
    tests = (folder / Path(r.path).parent.relative_to(QUERIES) / f"test_{r.identifier}.py" for r in BOOK.rules.values())
    assert [test.name for test in tests if not test.exists()] == []


def test_a_number_that_decides_a_finding_is_a_setting():
    """0, 1 and 2 count rows, frames and cameras."""
    buried = {}
    for folder in ("pictures", "signals", "crossmodal", "motion", "batches"):
        for path in QUERIES.glob(f"*/{folder}/*.sql"):
            code = re.sub(r"(?s:/\*.*?\*/)|--.*|'[^']*'", "", path.read_text())
            limits = re.findall(r"(?<![<>])[<>]=? -?(\d[\d.e-]*)|(?<![\w.])(0\.\d+) \*", code)
            if numbers := {number for pair in limits for number in pair} - {"", "0", "1", "2"}:
                buried[path.stem] = numbers
    # These only word a guess at a unit, in a view that no rule reads.
    assert buried == {"contract_comparison": {"7", "400"}}
