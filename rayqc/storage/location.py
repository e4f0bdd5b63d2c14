"""A folder on any file system: list it, read from it, and write to it atomically."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from io import BytesIO
from pathlib import Path
from threading import Condition
from typing import IO, Any

from cachetools import LRUCache, cached

from rayqc.errors import RayqcError, StorageError
from rayqc.storage.hub import is_pinned
from rayqc.storage.listing import FileInfo, is_hidden, list_local, list_remote
from rayqc.storage.reader import FileReader, describe_failure

_SECRET_IN_URL = re.compile(r"://[^/@]*:[^/@]*@|://[^?]*\?.*=")
# The Hub counts requests, and an audit opens each file several times.
_SMALL_FILE_BYTES = 16 << 20
_KEPT_BYTES = 256 << 20


def is_url(text: str) -> bool:
    return "://" in text and not text.startswith("file://")


class Location:
    def __init__(self, where: str | os.PathLike[str]) -> None:
        text = os.fspath(where)
        self.is_local = not is_url(text)
        if not self.is_local and _SECRET_IN_URL.search(text):
            raise RayqcError(
                "A URL must not hold a password or a signed query, because the lake records it. "
                "Give credentials through the environment or the service's own configuration."
            )
        if self.is_local:
            # Not resolved: a symlink's own name is the name that the user knows.
            self.url = os.path.normpath(Path(text.removeprefix("file://")).expanduser().absolute())
        else:
            self.url = text.rstrip("/")

    def __str__(self) -> str:
        return self.url

    def __reduce__(self) -> tuple[type, tuple[str]]:
        # Each process makes its own client, so credentials never travel with work.
        return Location, (self.url,)

    def __truediv__(self, relative: str) -> Location:
        return Location(f"{self.url}/{relative}")

    @property
    def name(self) -> str:
        return self.url.replace(os.sep, "/").rpartition("/")[2]

    @property
    def parent(self) -> Location:
        return Location(Path(self.url).parent if self.is_local else self.url.rpartition("/")[0])

    def holds(self, other: Location) -> bool:
        if self.is_local and other.is_local:
            return Path(other.url).resolve().is_relative_to(Path(self.url).resolve())
        return f"{other.url}/".startswith(f"{self.url}/")

    @cached_property
    def _remote(self) -> tuple[Any, str]:
        import fsspec

        try:
            # Other runs change a lake at any time, so S3's listings are never cached.
            return fsspec.url_to_fs(self.url, **({"use_listings_cache": False} if self.url.startswith("s3") else {}))
        except (ImportError, ValueError) as error:
            raise RayqcError(f"{self.url}: {error}") from error

    @property
    def filesystem(self) -> Any:
        return self._remote[0]

    def path(self, relative: str = "") -> str:
        root = self.url if self.is_local else self._remote[1]
        return f"{root}/{relative}" if relative else root

    @contextmanager
    def _reaching(self, relative: str) -> Iterator[None]:
        # File system clients share no error type, so everything but absence becomes one.
        try:
            yield
        except FileNotFoundError, RayqcError:
            raise
        except Exception as error:
            raise StorageError(describe_failure(f"{self.url}/{relative}".rstrip("/"), error)) from error

    def file_info(self, relative: str = "") -> FileInfo | None:
        """The size and version of a file; None for a folder or for nothing."""
        with suppress(FileNotFoundError), self._reaching(relative):
            if self.is_local:
                return FileInfo.of_local(self.path(relative))
            self._forget_listing(relative)
            return FileInfo.of_remote(self.filesystem.info(self.path(relative)))
        return None

    def list_files(
        self, relative: str = "", depth: int | None = None, *, with_hidden: bool = False
    ) -> dict[str, FileInfo]:
        """Every file below a folder, by its path from this location. Hidden folders are never entered."""
        prefix = f"{relative}/" if relative else ""
        with suppress(FileNotFoundError), self._reaching(relative):
            folder = self.path(relative)
            self._forget_listing(relative)
            found = list_local(folder, depth) if self.is_local else list_remote(self.filesystem, folder, depth)
            return {prefix + name: info for name, info in sorted(found) if with_hidden or not is_hidden(name)}
        return {}

    def _forget_listing(self, relative: str) -> None:
        if not self.is_local and not is_pinned(self.url):
            self.filesystem.invalidate_cache(self.path(relative))

    def open(self, relative: str, size: int) -> FileReader:
        with self._reaching(relative):
            if self.is_local:
                raw: IO[bytes] = Path(self.path(relative)).open("rb", buffering=0)  # noqa: SIM115
            elif size <= _SMALL_FILE_BYTES and is_pinned(self.url):
                raw = BytesIO(_fetched_once(self.filesystem, self.path(relative)))
            else:
                raw = self.filesystem.open(self.path(relative), "rb", cache_type="none")
        is_on_hub = self.url.startswith("hf://")
        return FileReader(raw, f"{self.url}/{relative}", size, reads_ahead=not self.is_local, is_rationed=is_on_hub)

    def read(self, relative: str) -> bytes:
        with self._reaching(relative):
            if self.is_local:
                return Path(self.path(relative)).read_bytes()
            return self.filesystem.cat_file(self.path(relative))

    def write(self, relative: str, content: bytes) -> None:
        """Readers see all of the file or none of it."""
        with self._reaching(relative):
            if self.is_local:
                with replacing(Path(self.path(relative))) as draft:
                    draft.write_bytes(content)
            elif getattr(self.filesystem, "async_impl", False):
                # An object store shows an upload only once it is complete.
                self.filesystem.pipe_file(self.path(relative), content)
            else:
                folder = self.path(relative).rpartition("/")[0]
                draft_name = f"{folder}/.{uuid.uuid4().hex}.tmp"
                self.filesystem.makedirs(folder, exist_ok=True)
                self.filesystem.pipe_file(draft_name, content)
                self.filesystem.mv(draft_name, self.path(relative))

    def delete(self, relative: str) -> None:
        with suppress(FileNotFoundError), self._reaching(relative):
            if self.is_local:
                Path(self.path(relative)).unlink()
            else:
                self.filesystem.rm_file(self.path(relative))

    def delete_folder(self, relative: str) -> None:
        if self.is_local:
            with suppress(FileNotFoundError), self._reaching(relative):
                shutil.rmtree(self.path(relative))
        for name in self.list_files(relative):
            self.delete(name)


@cached(LRUCache(_KEPT_BYTES, getsizeof=len), key=lambda filesystem, path: path, condition=Condition())
def _fetched_once(filesystem: Any, path: str) -> bytes:
    return filesystem.cat_file(path)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yields a hidden draft file, which takes the target's place only if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
