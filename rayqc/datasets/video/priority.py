"""Keeps an encoder from taking over the machine.

Run as root, SVT-AV1 gives its own threads and its caller real-time priority, for good. All else then starves.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def _threads() -> set[int]:
    return {int(folder.name) for folder in Path("/proc/self/task").iterdir()}


@contextmanager
def keeping_priority() -> Iterator[None]:
    """Gives this thread, and those started meanwhile, the priority that it had."""
    if sys.platform != "linux":
        yield
        return
    policy, priority, older = os.sched_getscheduler(0), os.sched_getparam(0), _threads()
    try:
        yield
    finally:
        if os.sched_getscheduler(0) != policy:
            for thread in (*(_threads() - older), 0):
                with suppress(ProcessLookupError):
                    os.sched_setscheduler(thread, policy, priority)
