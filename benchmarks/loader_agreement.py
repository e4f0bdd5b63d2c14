"""Compares `is_loadable` with the official loader, on known breakages and on seeded random mutations."""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import rayqc
from tests.support.breakages import BREAKAGES
from tests.support.editing import marked, to_v2
from tests.support.mutations import LENGTHS, mutate


def make_cases(folder, seeds):
    small = marked(folder / "valid-small")
    v3 = marked(folder / "valid-v3", LENGTHS)
    v2 = to_v2(shutil.copytree(v3, folder / "valid-v2"))
    cases = [small, v3, v2]
    for name, apply in BREAKAGES.items():
        cases.append(shutil.copytree(small, folder / name))
        apply(cases[-1])
    for seed in seeds:
        root = shutil.copytree(v2 if seed % 3 == 2 else v3, folder / "draft")
        cases.append(root.rename(folder / f"{seed}-{mutate(root, random.Random(seed))}"))
    return cases


def predict(cases, lake):
    """A dataset that rayqc refuses to read counts as not loadable."""
    readable = [case for case in cases if (case / "meta/info.json").exists()]
    audit = rayqc.check(*readable, lake=lake, engine="local")
    return {dataset.source: (dataset.is_loadable, dataset.loader_note) for dataset in audit.datasets}


def in_lerobot(python, script, *arguments):
    # Without -I, this folder's datasets.py would hide the library of that name.
    command = [python, "-I", Path(__file__).with_name(script), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def load(python, cases):
    output = in_lerobot(python, "official_loader.py", *cases)
    results = [json.loads(line) for line in output.splitlines() if line.startswith('{"folder"')]
    return {result["folder"]: result["failure"] for result in results}


def main(folder, v3_python, v2_python, seeds):
    cases = make_cases(folder, seeds)
    predicted = predict(cases, folder / "lake")
    is_v2 = {case: any(case.glob("data/*/episode_*")) for case in cases}
    disagreements = 0
    for version, python in (("v3.0", v3_python), ("v2.1", v2_python)):
        if python:
            failures = load(python, [case for case in cases if is_v2[case] == (version == "v2.1")])
            wrong = [case for case, failure in failures.items() if predicted.get(case, [False])[0] != (failure is None)]
            for case in wrong:
                print(f"{Path(case).name}\n  rayqc:  {predicted.get(case)}\n  loader: {failures[case]}")
            loading = sum(failure is None for failure in failures.values())
            print(f"{version}: {len(failures) - len(wrong)} of {len(failures)} agree; {loading} of them load")
            disagreements += len(wrong)
    return disagreements


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("v3_python", help="a Python with lerobot[dataset] 0.7")
    parser.add_argument("v2_python", nargs="?", help="a Python with lerobot 0.3.3")
    parser.add_argument("--mutations", type=int, default=450)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        seeds = range(arguments.first_seed, arguments.first_seed + arguments.mutations)
        sys.exit(bool(main(Path(scratch), arguments.v3_python, arguments.v2_python, seeds)))
