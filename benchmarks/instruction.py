"""Scores the instruction check on real episodes, with their own task texts and with another dataset's.

Without --endpoint it serves SmolVLM2 on loopback, which needs the extra `vision`.
"""

import argparse
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import rayqc
from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.storage.location import Location
from tests.support.editing import edit_episodes
from tests.support.helpers import rows
from tests.support.models import chat_server

MODEL = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
DATASETS = ("g1-v30", "cr5-v21", "biso101-v21", "agilex-v21", "franka-v30", "gr1-sim-v20", "ur-v30")
_SCORE = """
    select count(*), count(*) filter (refused >= 0.5), count(*) filter (refused is null)
    from (select avg((not is_match)::int) as refused from instruction_votes group by dataset, episode_index)
"""


def main(data, folder, endpoint, model, episodes):
    datasets = [read_source(name, Location(data / name), LooseOptions()).dataset for name in DATASETS]
    settings = {"instruction": {"endpoint": endpoint, "models": [model], "parallel_calls": 1, "timeout_s": 900}}
    for place, dataset in enumerate(datasets):
        copy = shutil.copytree(data / dataset.name, folder / dataset.name, copy_function=shutil.copyfile)
        chosen = [episode.episode_index for episode in dataset.episodes[-episodes:]]
        rayqc.check(copy, lake=folder / "own", episodes=chosen, settings=settings)
        other = datasets[place - 1].episodes[0].tasks
        edit_episodes(copy, lambda row, other=other: row | {"tasks": other})
        rayqc.check(copy, lake=folder / "exchanged", episodes=chosen, settings=settings)
    for lake in ("own", "exchanged"):
        ((asked, flagged, unusable),) = rows(_SCORE, lake=folder / lake)
        print(f"{lake} texts: {flagged} of {asked} episodes flagged, {unusable} not checked")
        print(
            *rows("select dataset, verdict, objects, action from stored_answers limit 5", lake=folder / lake), sep="\n"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public test datasets")
    parser.add_argument("--endpoint")
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--episodes", type=int, default=3, help="of each dataset")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        if not arguments.endpoint:
            from benchmarks.small_model import SmallModel

            arguments.endpoint = stack.enter_context(chat_server(SmallModel(arguments.model).answer)).url
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        main(arguments.data, scratch, arguments.endpoint, arguments.model, arguments.episodes)
