"""Input past a limit gets a quick refusal, and costs the lake nothing."""

import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rayqc
from rayqc.datasets.lerobot import v2
from rayqc.storage.limits import MAX_EPISODE_ROWS, MAX_EPISODES
from tests.support.editing import DATA, EPISODES, edit_episodes, edit_info, marked, to_v2
from tests.support.helpers import cli, column


def long_table(root):
    pq.write_table(pa.table({"episode_index": np.arange(MAX_EPISODES + 1)}), root / EPISODES)


def long_list(root):
    (to_v2(root) / v2.EPISODES).write_text('{"episode_index": 0}\n' * (MAX_EPISODES + 1))


def large_total_without_a_table(root):
    (root / EPISODES).unlink()
    edit_info(root, total_episodes=MAX_EPISODES + 1)


def long_episode(root):
    edit_episodes(root, lambda row: row | {"length": MAX_EPISODE_ROWS + 1}, episode=2)
    edit_info(root, total_frames=MAX_EPISODE_ROWS + 21)


@pytest.mark.parametrize("enlarge", [long_table, long_list, large_total_without_a_table, long_episode])
def test_a_dataset_past_a_limit_is_refused_and_the_others_are_audited(enlarge):
    enlarge(shutil.copytree(marked(Path("small")), Path("large")))
    result = cli("check", "large", "small")
    assert (result.code, ",001 " in result.err, "past the limit of 2" in result.err) == (2, True, True)
    assert column("select dataset from datasets") == ["small"]


def test_rows_past_the_limit_are_refused_whatever_the_metadata_says():
    root = marked(Path("large"), [10])
    pq.write_table(pa.table({"episode_index": np.zeros(MAX_EPISODE_ROWS + 1, np.int8)}), root / DATA)
    (verdict,) = rayqc.check(root).datasets[0].verdicts
    assert verdict.recommendation == "exclude"
    assert "20,000,001 rows, which is past the limit of 20,000,000" in verdict.message
