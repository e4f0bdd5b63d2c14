"""Words, numbers and tables for a terminal."""

import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import msgspec
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from rayqc.lake.store import DEFAULT_LAKE

_WIDTH_IN_A_PIPE = 160
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def console() -> Console:
    detected = Console(highlight=False, markup=False, emoji=False)
    return (
        detected
        if detected.is_terminal
        else Console(highlight=False, markup=False, emoji=False, width=_WIDTH_IN_A_PIPE)
    )


def printable(text: str) -> str:
    """Names and prompts come from datasets, and must not steer the terminal."""
    return _CONTROL_CHARACTERS.sub("?", text)


def plain(value: object, style: str = "") -> Text:
    return Text(printable("" if value is None else str(value)), style)


def table(*headings: str) -> Table:
    grid = Table(box=None, header_style="dim", pad_edge=False, show_header=any(headings))
    for heading in headings:
        grid.add_column(plain(heading), overflow="fold")
    return grid


def indented(grid: Table | Text) -> Padding:
    return Padding(grid, (0, 0, 0, 2), expand=False)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(hours: float) -> str:
    return f"{hours:,.1f} h" if hours >= 1 else f"{hours * 60:.1f} min" if hours * 60 >= 1 else f"{hours * 3600:.0f} s"


def ranges(numbers: Iterable[int], most: int = 6) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    shown = [str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs[:most]]
    return ", ".join(shown) + (", ..." if len(runs) > most else "")


def short_camera(camera: str | None) -> str:
    return re.sub(r"^observation\.images?\.", "", camera or "")


def lake_option(lake: str) -> str:
    # By now Ray may have deleted the folder that a submitted job runs in.
    with suppress(ValueError, FileNotFoundError):
        lake = str(Path(lake).relative_to(Path.cwd()))
    return "" if lake == DEFAULT_LAKE else f" --lake {shlex.quote(lake)}"


def print_json(result: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(result)).decode())
