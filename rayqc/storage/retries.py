"""The one way in which work is tried again, whether a store, a worker or a node let it down."""

import time
from collections.abc import Callable

PAUSES_S: tuple[float, ...] = (0, 1, 4)
"""The wait before a round, by how many in a row have got nothing done. After as many as these, there is no other."""


def in_rounds(attempt: Callable[[], int], left: int) -> None:
    """`attempt` works on all that is left, and returns how much still is."""
    fruitless = 0
    while left and fruitless < len(PAUSES_S):
        time.sleep(PAUSES_S[fruitless])
        before, left = left, attempt()
        fruitless = 0 if left < before else fruitless + 1
