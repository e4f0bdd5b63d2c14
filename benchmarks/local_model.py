"""Scores the local image-text model on real episodes, with their own task texts and with another of their dataset's.

It needs the extra `vision`.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import rayqc
from benchmarks.datasets import read
from rayqc.extras.instruction.settings import DEFAULT_LOCAL_MODEL
from tests.support.editing import edit_episodes
from tests.support.helpers import rows

DATASETS = ("droid-5fps-v21", "bridge-images-v30")
_SCORE = """
    select count(*), count(*) filter (margin < 0), count(*) filter (margin >= instruction_mismatch.min_margin(dataset))
    from task_scores
"""


def main(data, folder, model):
    for name in DATASETS:
        copy = shutil.copytree(data / name, folder / name, copy_function=shutil.copyfile)
        tasks = [episode.tasks for episode in read(copy).dataset.episodes]
        texts = sorted(map(list, {tuple(each) for each in tasks if any(map(str.isalpha, "".join(each)))}))
        following = [texts[texts.index(each) - 1] if each in texts else each for each in tasks]
        for label, given in (("own", tasks), ("exchanged", following)):
            edit_episodes(copy, lambda row, given=given: row | {"tasks": given[row["episode_index"]]})
            lake = folder / f"{name}-lake"
            run = rayqc.check(copy, lake=lake, settings={"instruction.local_model": model}, engine="local").run
            ((seen, first, flagged),) = rows(_SCORE, lake=lake)
            print(
                f"{name}, {label} texts: of {seen} episodes and {len(texts)} texts, {first} rank first "
                f"and {flagged} are flagged; {run.measuring_s:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public test datasets")
    parser.add_argument("--model", default=DEFAULT_LOCAL_MODEL)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.data, Path(scratch), arguments.model)
