"""The storage clients retry most requests themselves. These rounds outlast what their retries do not."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from rayqc.errors import StorageError

PAUSES_S: tuple[float, ...] = (0, 1, 4)
"""The wait before each round."""

T = TypeVar("T")


def in_rounds(attempt: Callable[[], T]) -> T:
    for pause_s in PAUSES_S[1:]:
        with suppress(StorageError):
            return attempt()
        time.sleep(pause_s)
    return attempt()
