import os
import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rayqc
from tests.support.editing import write_lines
from tests.support.helpers import faults
from tests.support.signals import homed, recorded, write


def with_tasks(episodes, tasks):
    root = write("robot", episodes)
    lines = [{"episode_index": n, "length": 240, "tasks": [task]} for n, task in enumerate(tasks)]
    write_lines(root / "meta/episodes.jsonl", lines)
    return root


def flagged(**options):
    return [episode for (episode,) in faults("episode_index", "rule = 'wrong-task'", **options)]


def test_an_episode_that_moves_as_another_task_does_is_flagged():
    episodes = [{key: values + 2 * (n // 6) for key, values in homed(n).items()} for n in range(12)]
    rayqc.check(with_tasks(episodes, ["Open."] * 5 + ["Close."] * 7))
    assert flagged() == [5]


@pytest.mark.parametrize("colours", [2, 3, 4])
def test_tasks_that_look_alike_are_not_judged(colours):
    episodes = [{key: values + 2 * (n // 20) for key, values in recorded(n).items()} for n in range(80)]
    rayqc.check(with_tasks(episodes, [f"Take the block {n % colours} in scene {n // 20}." for n in range(80)]))
    assert flagged() == []


def exchanged(source, seed):
    """A fifth of the episodes get another of the dataset's texts."""
    root = shutil.copytree(source, Path(f"bridge-{seed}"), copy_function=os.symlink)
    path = next(root.glob("meta/episodes/*/*.parquet"))
    table, random = pq.read_table(path), np.random.default_rng(seed)
    tasks = table["tasks"].to_pylist()
    texts, odd = sorted({task for (task,) in tasks}), random.choice(len(tasks), len(tasks) // 5, False).tolist()
    for number in odd:
        tasks[number] = [str(random.choice([text for text in texts if [text] != tasks[number]]))]
    path.parent.chmod(0o755)
    path.unlink()
    pq.write_table(table.set_column(table.column_names.index("tasks"), "tasks", pa.array(tasks)), path)
    return root, set(odd)


def test_exchanged_texts_in_real_episodes(real):
    trials = dict(exchanged(real / "bridge-images-v30", seed) for seed in range(20))
    rayqc.check(real / "bridge-images-v30", *trials, engine="local")
    assert flagged(dataset="bridge-images-v30") == []
    found = [(set(flagged(dataset=root.name)), odd) for root, odd in trials.items()]
    hits, alarms = [len(own & odd) for own, odd in found], [len(own - odd) for own, odd in found]
    assert sum(hits) >= 87
    assert max(alarms) <= 1
