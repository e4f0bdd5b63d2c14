"""Kills a worker, a node and the driver at random moments, on a cluster in a network namespace. Needs root."""

import argparse
import random
import tempfile
from pathlib import Path

import rayqc
from tests.support.chaos import VICTIMS, assert_same, audit_with_a_kill, contents
from tests.support.services import services


def main(source, kills, seed):
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder, services() as cluster:
        calm = rayqc.check(source, lake=Path(folder) / "calm", engine="local", workers=2)
        expected = contents(Path(folder) / "calm")
        cluster.start_head()
        cluster.start_node()
        cluster.start_node()
        for victim in VICTIMS:
            landed = trials = 0
            while landed < kills:
                trials += 1
                lake = Path(folder) / f"{victim}-{trials}"
                landed += audit_with_a_kill(cluster, source, lake, victim, chance, calm.run.measuring_s)
                assert_same(lake, expected)
            print(
                f"{victim}: {landed} kills during work, in {trials} runs; every lake equals the undisturbed one",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    main(arguments.dataset.absolute(), arguments.kills, arguments.seed)
