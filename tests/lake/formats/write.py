"""Packs a lake as a release writes it, with its generated sources and its answers: `python write.py format-N.tar.gz`.

Run it with that release installed. It imports only what the release has.
"""

import json
import os
import sys
import tarfile
from pathlib import Path

import rayqc

CONFIGURATION = """
rule_folders = ["rules"]

[short-take]
min_rows = 34

[[waivers]]
rule = "short-take"
dataset = "first"
episodes = [2]
reason = "This task is quick."
"""
RULE = """/*
summary = "The take is short."
remedy = "Record it again."
needs = "nothing"
settings.min_rows = { default = 10 }
*/
select dataset, episode_index, 'medium' as severity from episodes where length < short_take.min_rows(dataset)
"""
QUERIES = [
    "select dataset, episode_index, status, recommendation, reasons from verdicts order by all",
    "select dataset, episode_index, camera, rule, severity, start_frame, end_frame, is_waived "
    "from findings order by all",
    "select dataset, camera, count(*), round(sum(mean_gray), 6), round(sum(lap_var), 3) "
    "from frame_metrics group by all order by all",
    "select dataset, count(*), round(sum(high), 4) from dimension_shapes group by all order by all",
    "select dataset, is_loadable, episodes from datasets order by all",
]

if __name__ == "__main__":
    # The working folder holds the sources `first` and `second`, made by the demo's generator.
    for path in Path().rglob("*"):
        os.utime(path, (10**9, 10**9))
    Path("rayqc.toml").write_text(CONFIGURATION)
    Path("rules").mkdir()
    Path("rules/short-take.sql").write_text(RULE)
    rayqc.check("first", "second")
    answers = {query: [list(row.values()) for row in rayqc.sql(query).to_pylist()] for query in QUERIES}
    Path("answers.json").write_text(json.dumps(answers))
    with tarfile.open(sys.argv[1], "w:gz") as archive:
        archive.add(".")
