import rayqc
from tests.support.editing import marked
from tests.support.helpers import rows

VERDICTS = [
    ([], ("PASS", "keep")),
    ([("defect", "info")], ("PASS", "keep")),
    ([("defect", "medium")], ("WARN", "review")),
    ([("defect", "medium"), ("unmeasured", "medium")], ("UNKNOWN", "review")),
    ([("unmeasured", "medium"), ("unreadable", "high")], ("UNKNOWN", "exclude")),
    ([("unreadable", "high"), ("incomplete", "high")], ("INCOMPLETE", "exclude")),
    ([("incomplete", "critical"), ("defect", "high")], ("FAIL", "exclude")),
    ([("defect", "critical")], ("FAIL", "exclude")),
]


def test_the_worst_finding_decides(tmp_path):
    (tmp_path / "rules").mkdir()
    values = ", ".join(str(("small", n, *finding)) for n, (findings, _) in enumerate(VERDICTS) for finding in findings)
    (tmp_path / "rules" / "planted.sql").write_text(
        f'/* summary = "s"\nremedy = "r" */ from (values {values}) as t(dataset, episode_index, kind, severity)'
    )
    rayqc.check(marked(tmp_path / "small", [10] * len(VERDICTS)), settings={"rule_folders": ["rules"]})
    assert rows("select status, recommendation from verdicts") == [verdict for _, verdict in VERDICTS]
