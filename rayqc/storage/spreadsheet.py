"""Reads a CSV file as people and spreadsheets save it."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from rayqc.errors import RayqcError

Row = tuple[int, list[str]]
"""A line number and its cells."""


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise RayqcError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise RayqcError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def read_rows(path: Path) -> list[Row]:
    """The rows that are not empty. Commas part the cells only where semicolons or tabs do not."""
    lines = read_text(path).splitlines(keepends=True)
    filled = [line for line in lines if line.strip()]
    separator = next((mark for mark in "\t;" if 2 * sum(mark in line for line in filled) > len(filled)), ",")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        return [(reader.line_num, cells) for row in reader if any(cells := [cell.strip() for cell in row])]
    except csv.Error as error:
        raise RayqcError(f"{path}: line {reader.line_num}: {error}.") from error


def heading(cell: str) -> str:
    return re.sub(r"\W+", "_", cell.lower()).strip("_")


def read_records(path: Path, required: Sequence[str]) -> list[tuple[int, dict[str, str]]]:
    """The rows below the header, by its cells in snake case. Any title above the header is passed over."""
    rows = read_rows(path)
    for place, (_, cells) in enumerate(rows):
        names = [{"episode": "episode_index"}.get(heading(cell), heading(cell)) for cell in cells]
        if set(required) <= set(names):
            # rayqc's own files guard text from spreadsheets with a leading quote.
            return [
                (
                    line,
                    dict.fromkeys(names, "")
                    | {name: re.sub(r"^'(?=[=+\-@])", "", cell) for name, cell in zip(names, row, strict=False)},
                )
                for line, row in rows[place + 1 :]
            ]
    raise RayqcError(f"{path} has no header row with the columns {', '.join(required)}.")


def whole_cell(path: Path, line: int, record: dict[str, str], name: str) -> int:
    cell = record[name]
    # Three digits after the mark could be thousands, unless an exponent follows.
    if re.fullmatch(r"\d{1,15}([.,]\d{1,2})?|\d([.,]\d{1,18})?[eE]\+?0?\d", cell):
        number = float(cell.replace(",", "."))
        if number.is_integer():
            return int(number)
    raise RayqcError(f"{path}: line {line} has '{cell}' for {name}; expected a whole number.")


def as_text(value: object) -> object:
    """Keeps a spreadsheet from running a text as a formula."""
    return re.sub(r"^(?=[=+\-@\t\r])", "'", value) if isinstance(value, str) else value
