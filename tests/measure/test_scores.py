from pathlib import Path

import pandas as pd

import rayqc
from tests.support.helpers import faults, rows

RULE = """/*
summary = "The task was not done."
remedy = "Exclude it."
needs = "nothing"
*/
select dataset, episode_index, 'high' as severity
from scores where signal = 'progress' group by all having max(value) < 0.5
"""


def test_a_rule_reads_scores_and_a_broken_file_is_named(robot):
    (robot / "scores").mkdir()
    keys = {"index": [0, 1, 45, 47], "episode_index": [0, 0, 1, 1], "frame_index": [0, 1, 0, 2]}
    signals = {"progress": [0, 1, 0.25, None], "goal": [[1, 2]] * 4, "remark": list("abcd")}
    pd.DataFrame(keys | signals).to_parquet(robot / "scores/reward.parquet")
    (robot / "scores/cut.parquet").write_bytes(b"PAR1")
    Path("rules").mkdir()
    Path("rules/not-done.sql").write_text(RULE)
    assert rayqc.check(robot, settings={"rule_folders": ["rules"]}).datasets[0].is_loadable
    assert faults("episode_index, rule, path") == [
        (1, "not-done", None),
        (None, "metadata-unreadable", "scores/cut.parquet"),
    ]
    query = "select name, episode_index, frame_index, value from scores where signal = 'progress' order by all"
    assert rows(query) == [("reward", 0, 0, 0), ("reward", 0, 1, 1), ("reward", 1, 0, 0.25), ("reward", 1, 2, None)]
    assert rows("select distinct signal from scores order by all") == [("goal[0]",), ("goal[1]",), ("progress",)]
    assert rayqc.export("episodes").episodes == [0, 2]
