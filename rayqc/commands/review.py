"""`rayqc review`."""

import os
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread

from rayqc.commands.sql import open_lake
from rayqc.lake.store import DEFAULT_LAKE
from rayqc.outputs.review.desk import Desk
from rayqc.outputs.review.server import serve


def review(
    *,
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    dataset: str | Sequence[str] | None = None,
    port: int = 0,
    browser: bool = True,
) -> None:
    """Serves the review app on this machine until it is interrupted, and prints its address. Port 0 is any free one."""
    opened = open_lake(lake, dataset=dataset)

    def announce(address: str) -> None:
        print(f"Review at {address}\nDecisions are saved in {opened.location} at once. Ctrl-C stops.", flush=True)
        if browser:
            # Some browsers return only when they are closed.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with suppress(KeyboardInterrupt):
        serve(lambda: Desk(opened), port, announce)
