"""Runs work whose result goes back to the driver, such as an export's files, on the engines that measure."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from rayqc.datasets.model import Source
from rayqc.errors import RayqcError
from rayqc.pipeline.nodes import expectations
from rayqc.pipeline.plan import Batch
from rayqc.pipeline.progress import Progress
from rayqc.pipeline.run import Execution, start_engine
from rayqc.pipeline.worker import Job
from rayqc.storage import retries
from rayqc.storage.location import Location


def run_jobs(
    execution: Execution, output: Location, marker: str, source: Source, jobs: Sequence[Job]
) -> dict[int, Any]:
    """The results by key. Every node must see the file `marker` in `output`."""
    batches = [Batch(source.dataset.name, source.root, "", [job]) for job in jobs]
    results: dict[int, Any] = {}
    causes = ["a worker was lost on every try"]
    expected = expectations(("output folder", output.url, marker), batches)
    with start_engine(execution, output, expected, batches) as engine:
        for _ in retries.PAUSES_S:
            with closing(engine.run(batches, Progress(0, is_shown=False))) as outcomes:
                for outcome in outcomes:
                    if outcome.fatal:
                        raise RayqcError(outcome.fatal)
                    results |= outcome.results
                    causes += outcome.failures.values()
            if not (batches := [batch for batch in batches if batch.records[0].key not in results]):
                return results
    raise RayqcError(f"Nothing was written: {causes[-1]}.")
