"""Lists files, with what their file system tells of them."""

import os
import stat
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec import Struct

from rayqc.errors import RayqcError
from rayqc.storage.limits import MAX_FILES

# S3 and Azure, the Hub, Google Cloud Storage.
_VERSION_FIELDS = ("ETag", "etag", "blob_id", "generation")
_TIME_FIELDS = ("mtime", "LastModified", "updated", "created")


class Ending(Struct, frozen=True, gc=False):
    """The footer that a Parquet file lacks. It is read in the place of all that follows the first `length` bytes."""

    length: int
    footer_hex: str


class FileInfo(Struct, frozen=True, gc=False):
    size: int
    version: str = ""
    """Changes with the content. A listing has it only if the store gives one; `datasets.identity` adds the rest."""
    is_denied: bool = False
    stamp: str = ""
    """The modification time; on a disk, then the change time, which no program can set back, and the inode."""
    ending: Ending | None = None

    @staticmethod
    def of_local(path: str) -> FileInfo | None:
        try:
            status = os.stat(path)  # noqa: PTH116 (no Path object for each of a million files)
        except OSError:
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        stamp = f"{status.st_mtime_ns}/{status.st_ctime_ns}/{status.st_ino}"
        return FileInfo(status.st_size, "", not os.access(path, os.R_OK), stamp)

    @staticmethod
    def of_remote(details: dict[str, Any]) -> FileInfo | None:
        if details["type"] != "file":
            return None
        version, stamp = (
            next((str(details[name]) for name in names if details.get(name)), "")
            for names in (_VERSION_FIELDS, _TIME_FIELDS)
        )
        return FileInfo(details["size"] or 0, version, stamp=stamp)

    @property
    def identity(self) -> dict[str, object]:
        """What a record's key takes of its file."""
        restored = {"length": self.ending.length} if self.ending else {}
        return {"size": self.size, "version": self.version, "is_denied": self.is_denied} | restored


def is_hidden(path: str) -> bool:
    return path.rpartition("/")[2].startswith(".")


def list_local(folder: str, depth: int | None) -> list[tuple[str, FileInfo]]:
    found = list(islice(_walk(folder, "", (Path(folder).resolve(),), depth), MAX_FILES + 1))
    if len(found) > MAX_FILES:
        raise RayqcError(f"{folder} holds more than {MAX_FILES:,} files.")
    return found


def _walk(folder: str, prefix: str, entered: tuple[Path, ...], depth: int | None) -> Iterator[tuple[str, FileInfo]]:
    try:
        entries = list(os.scandir(folder))
    except FileNotFoundError, NotADirectoryError, PermissionError:
        return
    for entry in entries:
        if info := FileInfo.of_local(entry.path):
            yield prefix + entry.name, info
        elif len(entered) != depth and not is_hidden(entry.name) and Path(entry.path).is_dir():
            target = Path(entry.path).resolve()
            leads_back = any(earlier.is_relative_to(target) for earlier in entered)
            if not leads_back:
                yield from _walk(entry.path, f"{prefix}{entry.name}/", (*entered, target), depth)


def list_remote(filesystem: Any, folder: str, depth: int | None) -> list[tuple[str, FileInfo]]:
    found = []
    for path, details in filesystem.find(folder, maxdepth=depth, detail=True).items():
        name = path.lstrip("/")[len(folder.lstrip("/")) + 1 :]
        if (
            name
            and not name.endswith("/")
            and "/." not in "/" + name.rpartition("/")[0]
            and (info := FileInfo.of_remote(details))
        ):
            found.append((name, info))
    return found
