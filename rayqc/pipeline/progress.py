"""Shows frames per second and time left on standard error: a bar on a terminal, lines in a log."""

import sys
import time
from datetime import timedelta
from threading import Lock
from types import TracebackType
from typing import Self

_LOG_EVERY_S = 10


class Progress:
    def __init__(self, total_frames: int, is_shown: bool) -> None:
        self._total = total_frames
        self._is_shown = is_shown and total_frames > 0
        self._done = 0
        self._lock = Lock()
        self._started = self._logged = time.monotonic()
        self._bar = None
        if self._is_shown and sys.stderr.isatty():
            from rich import progress
            from rich.console import Console

            columns = ("Measuring", progress.BarColumn(), "{task.description}")
            self._bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4)
            self._task = self._bar.add_task(f"0 of {total_frames:,} frames", total=total_frames)

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._bar:
            self._bar.stop()

    def advance(self, frames: int) -> None:
        if not self._is_shown or not frames:
            return
        with self._lock:
            now = time.monotonic()
            if not self._done:
                # Waiting for Ray to start is no reason for a line in the log.
                self._logged = now
            self._done += frames
            if self._bar:
                self._bar.update(self._task, completed=self._done, description=self._describe(now))
            elif now - self._logged >= _LOG_EVERY_S:
                self._logged = now
                print(f"Measuring: {self._describe(now)}", file=sys.stderr, flush=True)

    def _describe(self, now: float) -> str:
        rate = self._done / max(now - self._started, 1e-3)
        left = timedelta(seconds=round(max(self._total - self._done, 0) / rate))
        return f"{self._done:,} of {self._total:,} frames, {rate:,.0f} frames/s, {left} left"
