"""A seekable file for PyAV and Arrow that keeps storage failures apart from damaged data."""

import io
import re
from typing import IO

from rayqc.errors import StorageError

_SMALLEST_FETCH = 32 << 10
_LARGEST_FETCH = 16 << 20
# Fetching a tenth of what was already read in sequence wastes at most a tenth when reading stops.
_READ_AHEAD_SHARE = 10

_URL_QUERY = re.compile(r"(https?://[^\s?'\"]*)\?[^\s'\"]*")


def describe_failure(url: str, error: BaseException) -> str:
    cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
    # Signed download links carry their secret in the query.
    return f"{url}: " + _URL_QUERY.sub(r"\1", " ".join(cause.split()))


class FileReader(io.RawIOBase):
    def __init__(self, raw: IO[bytes], url: str, size: int, *, reads_ahead: bool, is_rationed: bool = False) -> None:
        """`is_rationed`: the store counts requests, so that it is better to read a gap than to skip it."""
        self.url = url
        self.size = size
        self._raw = raw
        self._stored, self._ending = size, b""
        self._reads_ahead = reads_ahead
        self._is_rationed = is_rationed
        self._ends_at_block = False
        self._failure: StorageError | None = None
        self._position = 0
        self._block = b""
        self._block_start = 0
        self._bytes_in_sequence = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self.size)[whence])
        return self._position

    def read(self, size: int = -1) -> bytes:
        end = self.size if size < 0 else min(self.size, self._position + size)
        offset = self._position - self._block_start
        content = self._block[offset : end - self._block_start] if offset >= 0 and end > self._position else b""
        start = self._position + len(content)
        # FFmpeg reads on after a failure, and PyAV would print the first error when a second came.
        if start < end and not self._failure and not (content and self._ends_at_block):
            self._fetch(start, self._with_read_ahead(start, end - start))
            content += self._block[: end - start]
        self._position += len(content)
        return content

    def expect(self, start: int, end: int, *, more_follow: bool = False) -> None:
        """Fetches a range in one request. A read then stops at its end, since FFmpeg asks for more than it needs."""
        if not self._reads_ahead or not start < min(end, self.size):
            return
        if not self._block_start <= start < end <= self._block_start + len(self._block):
            self._fetch(
                start, _LARGEST_FETCH if more_follow and self._is_rationed else min(end - start, _LARGEST_FETCH)
            )
        self._ends_at_block = True

    def _with_read_ahead(self, start: int, size: int) -> int:
        if start != self._block_start + len(self._block):
            self._bytes_in_sequence = 0
        ahead = max(_SMALLEST_FETCH, min(self._bytes_in_sequence // _READ_AHEAD_SHARE, _LARGEST_FETCH))
        return max(size, ahead) if self._reads_ahead else size

    def _fetch(self, start: int, size: int) -> None:
        self.raise_any_failure()
        size = min(size, self.size - start)
        try:
            stored = min(max(self._stored - start, 0), size)
            self._raw.seek(min(start, self._stored))
            block = self._raw.read(stored)
            if stored < size:
                block += self._ending[max(start - self._stored, 0) : start + size - self._stored]
            if len(block) != size:
                raise OSError(f"got {len(block)} of {size} bytes; the file changed or the transfer broke")
        except Exception as error:
            self._failure = StorageError(describe_failure(self.url, error))
            # The cause may quote a signed link.
            raise self._failure from None
        self._block, self._block_start, self._ends_at_block = block, start, False
        self._bytes_in_sequence += size

    def end_with(self, length: int, ending: bytes) -> None:
        """From now on it reads as its first `length` bytes and then `ending`."""
        self._stored, self._ending, self.size, self._block = length, ending, length + len(ending), b""

    def raise_any_failure(self) -> None:
        """FFmpeg takes a failed read for the end of the file, so results are checked against this."""
        if self._failure:
            raise self._failure

    def close(self) -> None:
        self._raw.close()
        super().close()
