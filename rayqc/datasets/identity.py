"""Knows a file by its content. Times and inodes only spare the hashing."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from rayqc.errors import StorageError
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location
from rayqc.storage.reader import FileReader

_BLOCK_BYTES = 16 << 10
_BLOCKS = 16
_READ_BYTES = 1 << 20
_LARGEST_INDEX = 64 << 20
_MOST_BOXES = 16
# Up to here, hashing every byte of a dataset takes about a second.
_HASHED_WHOLE_BYTES = 2 << 30
# The coarsest file systems count in steps of two seconds, within which a second write would leave the same stamp.
_SETTLED_AFTER_NS = 2 * 10**9


class KnownFile(Struct, gc=False):
    path: str
    size: int
    version: str
    """What records' keys take. It stays for as long as the content does."""
    stamp: str = ""
    sample: str | None = None
    """A hash of the index and of evenly spaced blocks. None if a lake of format 1 knew only the modification time."""
    digest: str | None = None
    """A hash of every byte, where that was cheap."""


def identify(root: Location, files: Mapping[str, FileInfo], known: Mapping[str, KnownFile]) -> dict[str, KnownFile]:
    """Each listed file as it is now. `known` is what was found the last time."""
    is_small = root.is_local and sum(info.size for info in files.values()) <= _HASHED_WHOLE_BYTES

    def look_into(path: str) -> KnownFile:
        info, before = files[path], known.get(path)
        is_whole = root.is_local and (is_small or bool(before and before.digest))
        with suppress(FileNotFoundError, *([StorageError] if root.is_local else [])):
            file = _look_into(root, path, info, before, is_whole)
            if not root.is_local or root.file_info(path) == info:
                return file
        # It has been written to since it was listed, so what is read of it may be of either content.
        return KnownFile(path, info.size, f"unsettled {info.stamp}", sample="")

    found = {path: file for path, info in files.items() if (file := _at_a_glance(path, info, known.get(path)))}
    others = [path for path in files if path not in found]
    with ThreadPoolExecutor(4 if root.is_local else 16) as pool:
        return found | dict(zip(others, pool.map(look_into, others), strict=True))


def _at_a_glance(path: str, info: FileInfo, before: KnownFile | None) -> KnownFile | None:
    if info.version:
        return KnownFile(path, info.size, info.version, sample=info.version)
    if info.is_denied:
        return before or KnownFile(path, info.size, "", sample="")
    return before if before and before.stamp and (before.size, before.stamp) == (info.size, info.stamp) else None


def _look_into(root: Location, path: str, info: FileInfo, before: KnownFile | None, is_whole: bool) -> KnownFile:
    is_settled = _is_settled(root, info)
    with root.open(path, info.size) as file:
        sample = _hash(file, _sampled_spans(file))
        digest = _hash(file, [(0, info.size)]) if is_whole and info.size > _BLOCKS * _BLOCK_BYTES else None
    now = KnownFile(path, info.size, sample, info.stamp if is_settled else "", sample, digest)
    if before is None or before.size != info.size:
        return now
    if before.sample is None:
        return replace(now, version=before.version) if before.version == info.stamp.partition("/")[0] else now
    if before.sample != sample:
        return now
    return replace(now, version=digest if digest and before.digest not in (None, digest) else before.version)


def _is_settled(root: Location, info: FileInfo) -> bool:
    """Whether any later write must change the stamp. Windows gives the creation time in the change time's place."""
    if not root.is_local or os.name == "nt":
        return False
    return time.time_ns() - int(info.stamp.split("/")[1]) > _SETTLED_AFTER_NS


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, sha256).hexdigest()[:32]


def _hash(file: FileReader, spans: Iterable[tuple[int, int]]) -> str:
    hashed = sha256()
    for start, end in spans:
        for place in range(start, end, _READ_BYTES):
            file.seek(place)
            hashed.update(file.read(min(_READ_BYTES, end - place)))
    return hashed.hexdigest()[:32]


def _sampled_spans(file: FileReader) -> Iterator[tuple[int, int]]:
    if file.size <= _BLOCKS * _BLOCK_BYTES:
        yield 0, file.size
        return
    for block in range(_BLOCKS):
        start = (file.size - _BLOCK_BYTES) * block // (_BLOCKS - 1)
        yield start, start + _BLOCK_BYTES
    start, end = _index_span(file)
    yield max(start, 0), min(end, start + _LARGEST_INDEX, file.size)


def _index_span(file: FileReader) -> tuple[int, int]:
    """A Parquet footer, with every column's sizes and extremes, or an MP4's moov box, with every frame's size."""
    file.seek(-8, os.SEEK_END)
    if (tail := file.read(8)).endswith(b"PAR1"):
        return file.size - 8 - int.from_bytes(tail[:4], "little"), file.size
    start = 0
    for _ in range(_MOST_BOXES):
        file.seek(start)
        header = file.read(16)
        size = int.from_bytes(header[8:] if header[:4] == b"\0\0\0\1" else header[:4])
        if header[4:8] == b"moov":
            return start, start + size
        start += size
    return 0, 0
