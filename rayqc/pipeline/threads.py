"""The local engine: workers on threads of this process. Decoding and the kernels release the GIL."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from queue import SimpleQueue
from threading import Event

from rayqc.machine import usable_cores
from rayqc.pipeline.plan import Batch
from rayqc.pipeline.progress import Progress
from rayqc.pipeline.worker import Outcome, StopError, Worker
from rayqc.storage.location import Location


class ThreadEngine:
    name = "local"

    def __init__(self, lake: Location, workers: int | None) -> None:
        self.workers = workers or usable_cores()
        self._lake = lake

    def run(self, batches: list[Batch], progress: Progress, *, is_retry: bool = False) -> Generator[Outcome]:
        stopping = Event()

        def report(frames: int) -> None:
            if stopping.is_set():
                raise StopError
            progress.advance(frames)

        idle: SimpleQueue[Worker] = SimpleQueue()
        workers = [Worker(self._lake, report) for _ in range(min(self.workers, len(batches)))]
        for worker in workers:
            idle.put(worker)

        def run_batch(batch: Batch) -> Outcome:
            worker = idle.get()
            try:
                return worker.run(batch)
            finally:
                idle.put(worker)

        pool = ThreadPoolExecutor(len(workers), "rayqc")
        try:
            for future in as_completed([pool.submit(run_batch, batch) for batch in batches]):
                yield future.result()
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)
            for worker in workers:
                worker.close()
