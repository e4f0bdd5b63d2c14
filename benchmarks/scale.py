"""Times planning, feeding, judging, lookups and the report on a simulated lake of 228 million frames (30 GB)."""

import argparse
import json
import tempfile
import time
from pathlib import Path

import rayqc
from benchmarks import simulation
from benchmarks.timing import run_python, run_rayqc
from rayqc.config import Given
from rayqc.datasets.sources import LooseOptions
from rayqc.judging.config import Config
from rayqc.judging.rulebook import Rulebook
from rayqc.lake.store import open_store
from rayqc.measure.frames.table import FrameRecord
from rayqc.pipeline.audit import plan_datasets, read_sources
from rayqc.pipeline.cataloguing import catalog
from rayqc.pipeline.plan import group_records, split_batches
from rayqc.pipeline.progress import Progress
from rayqc.pipeline.ray_engine import ray_engine
from rayqc.pipeline.run import unstored
from rayqc.pipeline.worker import Job
from rayqc.storage.location import Location

WORKERS = 2000


def plan(folder, lake):
    (source,), _ = read_sources(lake, {"target": Location(folder / "target")}, LooseOptions())
    ((subject, records),) = plan_datasets([source], {"target": Config(Given())})
    catalog(lake, subject, "", records)
    return split_batches(unstored(lake, group_records(source, records, source.root)), WORKERS)


class Nothing(Job):
    """As large as the record that it stands for."""

    record: FrameRecord

    def perform(self, root, output):
        pass


def feed(lake, batches):
    """The frames' records travel, and none is measured."""
    from benchmarks.scale import Nothing

    batches = [batch for batch in batches if isinstance(batch.records[0], FrameRecord)]
    records, core_s = sum(len(batch.records) for batch in batches), sum(batch.cost_s for batch in batches)
    for batch in batches:
        batch.records = [Nothing("nothing", each.key, each.path, each.file, 0, each) for each in batch.records]
    with ray_engine(lake, (rayqc.__version__, []), None, 1, 600) as engine:
        started = time.perf_counter()
        arrivals = [time.perf_counter() for _ in engine.run(batches, Progress(0, False))]
    seconds = arrivals[-1] - arrivals[0]
    print(
        f"feeding: {records:,} records in {len(batches):,} batches, the first after {arrivals[0] - started:.0f} s, "
        f"then {records / seconds:,.0f} records/s; "
        f"at {core_s / records:.2f} core-seconds each, {core_s / seconds:,.0f} cores"
    )


def show(name, timing, rows=None):
    rate = f", {rows / timing.seconds / 1e6:.1f} million rows/s" if rows else ""
    print(f"{name}: {timing.seconds:.1f} s, {timing.peak_mb:,.0f} MB{rate}", flush=True)


def main(folder, episodes, steps):
    if not (folder / "lake").exists():
        simulation.simulate(folder, episodes)
    lake, rows = ("--lake", folder / "lake"), episodes * simulation.LENGTH * len(simulation.KEYS)
    for step in {"plan", "feed"} & set(steps):
        timing = run_python("-m", "benchmarks.scale", folder, "--driver", step)
        show(timing.output.strip() or "planning", timing)
    if "pictures" in steps:
        # The rules that verdicts cannot do without stay on.
        others = [r for r in Rulebook().rules.values() if "enabled" in r.settings and "/pictures/" not in r.path]
        off = [f"--set={rule.name}.enabled=false" for rule in others]
        show("judge, picture rules", run_rayqc("judge", *lake, *off), rows)
        show("judge, reference picture rules", run_rayqc("judge", *lake, *off, "--preset=reference"), rows)
    if "judge" in steps:
        timing = run_rayqc("judge", *lake, "--format=json", f"--set=run.stall_timeout_s={time.time() % 600 + 600}")
        show(f"judge, every rule {json.loads(timing.output)['datasets'][0]['statuses']}", timing, rows)
    if "lookup" in steps:
        for view in ("frame_metrics", "findings"):
            query = f"from {view} where episode_index = {episodes // 2}"
            show(f"one episode of {view}", run_rayqc("sql", query, *lake, "--format=csv"))
    if "report" in steps:
        from tests.support.browser import chromium, complaints

        page = folder / "report.html"
        show("report", run_rayqc("report", *lake, "--output", page))
        with chromium(folder) as browser:
            started = time.perf_counter()
            browser.get(page.absolute().as_uri() + "#view=queue")
            browser.find_element("css selector", "#episodes tbody a").click()
            seconds = time.perf_counter() - started
            print(f"  {page.stat().st_size / 1e6:.1f} MB, an episode open after {seconds:.1f} s, {complaints(browser)}")


if __name__ == "__main__":
    every_step = ["plan", "feed", "pictures", "judge", "lookup", "report"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="made on the first run, and used again")
    parser.add_argument("--episodes", type=int, default=simulation.EPISODES)
    parser.add_argument("--steps", nargs="*", choices=every_step, default=every_step)
    parser.add_argument("--driver", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.driver:
        with tempfile.TemporaryDirectory() as scratch:
            planned = plan(arguments.folder, store := open_store(scratch, create=True))
            if arguments.driver == "feed":
                feed(store, planned)
    else:
        main(arguments.folder, arguments.episodes, arguments.steps)
