"""Times an audit of any dataset beside bare PyAV decoding of the same files."""

import argparse
import json
import tempfile
from statistics import median

from benchmarks.timing import bare_decode, run_rayqc
from rayqc.machine import usable_cores


def audit(dataset, *options):
    with tempfile.TemporaryDirectory() as lake:
        timing = run_rayqc("check", dataset, "--lake", lake, "--format", "json", *options)
    return timing, json.loads(timing.output)["run"]


def main(dataset, rounds, with_ray):
    cores = usable_cores()
    audit(dataset, "--episodes", "0")  # Fills the kernel's cache.
    results = {}
    for _ in range(rounds):
        frames, bare_s = bare_decode(dataset)
        _, shared_s = bare_decode(dataset, cores)
        one, one_run = audit(dataset, "--engine", "local", "--workers", "1")
        whole, local_run = audit(dataset, "--engine", "local")
        measured = {
            "bare decoding, frames/s on one core": frames / bare_s,
            "rayqc, frames/s on one core": frames / one_run["measuring_s"],
            "  as a share of bare": bare_s / one_run["measuring_s"],
            "  peak memory, MB": one.peak_mb,
            f"bare decoding on {cores} cores, s": shared_s,
            "whole command, s": whole.seconds,
            "  times bare": whole.seconds / shared_s,
        }
        if with_ray:
            on_ray, ray_run = audit(dataset, "--engine", "ray")
            measured["whole command on Ray, s"] = on_ray.seconds
            measured["  rate past start-up, as a share of local"] = local_run["measuring_s"] / ray_run["measuring_s"]
        for name, value in measured.items():
            results.setdefault(name, []).append(value)
    print(f"{frames:,} frames, median of {rounds}")
    for name, values in results.items():
        print(f"{name:45}{median(values):10.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ray", action="store_true", help="also time the Ray engine")
    arguments = parser.parse_args()
    main(arguments.dataset, arguments.rounds, arguments.ray)
