"""A lake's folder: its format marker, and how its files are named."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import blake2b
from secrets import token_hex
from urllib.parse import quote, unquote

import msgspec

from rayqc.errors import RayqcError
from rayqc.storage.location import Location

FORMAT_VERSION = 2
DEFAULT_LAKE = "rayqc-lake"
MARKER = "lake.json"

_READ_ATTEMPTS = 8


class _Marker(msgspec.Struct):
    format_version: int


def format_of(lake: Location) -> int | None:
    """None where there is no lake."""
    try:
        if lake.file_info() is not None or lake.file_info(MARKER) is None:
            return None
        version = msgspec.json.decode(lake.read(MARKER), type=_Marker).format_version
    except msgspec.DecodeError as error:
        raise RayqcError(f"{lake}/{MARKER} is damaged: {error}.") from error
    if version > FORMAT_VERSION:
        raise RayqcError(
            f"{lake} has format version {version}, and this rayqc reads up to {FORMAT_VERSION}. Upgrade rayqc."
        )
    return version


def open_store(where: str | os.PathLike[str], *, create: bool = False) -> Location:
    lake = Location(where)
    if format_of(lake):
        return lake
    if not create:
        raise RayqcError(f"There is no lake at {lake}. Make one with `rayqc check SOURCE`, or name it with --lake.")
    # A second look at the marker, because another run may be creating the same lake.
    if (lake.file_info() or lake.list_files(depth=3)) and not lake.file_info(MARKER):
        raise RayqcError(f"{lake} holds files and is not a lake. Give --lake a new or empty folder.")
    write_marker(lake)
    return lake


def write_marker(lake: Location) -> None:
    lake.write(MARKER, msgspec.json.encode(_Marker(FORMAT_VERSION)))


def partition(table: str, **values: str) -> str:
    return "/".join([table, *(f"{name}={quote(value, safe='')}" for name, value in values.items())])


def table_of(path: str) -> str:
    return path.partition("/")[0]


def dataset_of(path: str) -> str:
    return unquote(path.split("/")[1].removeprefix("dataset="))


def ranked_name(generation: int, content: bytes) -> str:
    """Where two files hold the same thing, the name that sorts last counts."""
    return f"{generation:06d}-{blake2b(content, digest_size=10).hexdigest()}.parquet"


def generation_of(path: str) -> int:
    digits = path.rpartition("/")[2].lstrip("_").partition("-")[0]
    return int(digits) if digits.isdecimal() else 0


def new_id() -> str:
    """Sorts by time."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}Z-{token_hex(3)}"


def reading_again[T](read: Callable[[], T]) -> T:
    """Another run may replace a file between listing and reading it. What replaced it is there by then."""
    for _ in range(_READ_ATTEMPTS - 1):
        with suppress(FileNotFoundError):
            return read()
    try:
        return read()
    except FileNotFoundError as error:
        raise RayqcError(f"A file of the lake is missing, or other runs keep replacing it: {error}") from error
