"""Runs jobs that write files, such as an export's, on the engines that measure."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from rayqc.datasets.model import Source
from rayqc.errors import RayqcError
from rayqc.pipeline.nodes import expectations
from rayqc.pipeline.plan import Batch
from rayqc.pipeline.progress import Progress
from rayqc.pipeline.run import Execution, Run, only, start_engine
from rayqc.pipeline.worker import Job
from rayqc.storage.location import Location

_RECEIPTS = "receipts"


def write_receipt(output: Location, job: Job, result: object) -> None:
    """A job's last act: it says that the job is done, and what came of it."""
    output.write(f"{_RECEIPTS}/{job.key}", msgspec.msgpack.encode(result, enc_hook=_packed))


def _packed(array: NDArray[Any]) -> tuple[bytes, str, tuple[int, ...]]:
    return array.tobytes(), array.dtype.str, array.shape


def run_jobs(
    execution: Execution, output: Location, marker: str, jobs: Sequence[tuple[Source, Job]]
) -> dict[int, bytes]:
    """Their receipts by key. Every node must see the file `marker` in `output`."""

    def undone(groups: list[Batch]) -> list[Batch]:
        written = output.list_files(_RECEIPTS)
        return only(groups, lambda job: f"{_RECEIPTS}/{job.key}" not in written)

    run = Run([Batch(source.dataset.name, source.root, "", [job]) for source, job in jobs], undone)
    expected = expectations(("output folder", output.url, marker), run.undone)
    with start_engine(execution, output, expected, run.undone) as engine:
        run.to_the_end(engine, Progress(0, is_shown=False))
    for job in (job for group in run.undone for job in group.records):
        raise RayqcError(f"Nothing was written: {run.cause_of(job)}.\n{run.tracebacks.get(job.key, '')}".strip())
    receipts = {job.key: output.read(f"{_RECEIPTS}/{job.key}") for _, job in jobs}
    output.delete_folder(_RECEIPTS)
    return receipts


def read_receipt(receipt: bytes, kind: Any) -> Any:
    return msgspec.msgpack.decode(
        receipt, type=kind, dec_hook=lambda _, packed: np.frombuffer(*packed[:2]).reshape(packed[2])
    )
