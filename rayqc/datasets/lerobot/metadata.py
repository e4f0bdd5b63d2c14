"""Parses a dataset's metadata files. One that will not parse becomes a problem, not an error."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from rayqc.datasets.files import open_file
from rayqc.datasets.model import Problem
from rayqc.errors import BadFileError
from rayqc.storage.limits import MAX_EPISODES, MAX_METADATA_BYTES
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import reading_parquet


class Metadata:
    def __init__(self, root: Location, files: dict[str, FileInfo]) -> None:
        self.root = root
        self.files = files
        self.problems: list[Problem] = []

    def note(
        self, code: str, path: str, detail: str, episode_index: int | None = None, camera: str | None = None
    ) -> None:
        self.problems.append(Problem(code, path, detail, episode_index, camera))

    def is_damaged(self, path: str) -> bool:
        return any(problem.path == path and problem.code in ("absent", "unparsable") for problem in self.problems)

    def _open(self, path: str) -> FileReader:
        if self.files[path].size > MAX_METADATA_BYTES:
            raise BadFileError(f"it is larger than the limit of {MAX_METADATA_BYTES >> 20} MB")
        return open_file(self.root, path, self.files[path])

    @contextmanager
    def _parsing(self, path: str, where: str = "") -> Iterator[None]:
        try:
            yield
        except (BadFileError, ValueError, RecursionError) as error:
            self.note("unparsable", path, f"{where}{error}")

    def has(self, path: str) -> bool:
        """Whether a file that the format requires is there."""
        if path not in self.files:
            self.note("absent", path, "the format requires it")
        return path in self.files

    def count_rows(self, path: str) -> int:
        """Of a Parquet or JSONL file, without parsing them. 0 if it cannot be read, which reading it reports."""
        with suppress(BadFileError, KeyError):
            if path.endswith(".parquet"):
                with open_file(self.root, path, self.files[path]) as file, reading_parquet(file):
                    return pq.read_metadata(file).num_rows
            # No row takes less than a byte, so a small file is spared the second read.
            if self.files[path].size > MAX_EPISODES:
                with self._open(path) as file:
                    return sum(bool(line.strip()) for line in file.read().splitlines())
        return 0

    def json(self, path: str) -> dict[str, Any]:
        with self._parsing(path), self._open(path) as file:
            content = file.read()
            parsed = _json_object(content)
            if json.detect_encoding(content) != "utf-8":
                self.note("encoding", path, f"it is saved as {json.detect_encoding(content)}, not plain UTF-8")
            return parsed
        return {}

    def json_lines(self, path: str) -> Iterator[dict[str, Any]]:
        with self._parsing(path), self._open(path) as file:
            damaged = 0
            for number, line in enumerate(file.read().splitlines(), 1):
                if not line.strip():
                    if not any(problem.path == path for problem in self.problems):
                        self.note("blank-line", path, f"line {number} is empty")
                    continue
                try:
                    yield _json_object(line)
                except (ValueError, RecursionError) as error:
                    damaged += 1
                    if damaged == 1:
                        self.note("unparsable", path, f"line {number}: {getattr(error, 'msg', error)}")

    def parquet(self, path: str, wanted: Callable[[str], bool] = lambda column: True) -> pa.Table | None:
        with self._parsing(path), self._open(path) as file, reading_parquet(file):
            parquet = pq.ParquetFile(file)
            if parquet.metadata.num_rows > MAX_EPISODES:
                raise BadFileError(f"it has more than the limit of {MAX_EPISODES:,} rows")
            table = parquet.read(list(filter(wanted, parquet.schema_arrow.names)), use_threads=False)
            table.validate(full=True)
            return table
        return None


def _json_object(content: bytes) -> dict[str, Any]:
    parsed = json.loads(content)
    if not isinstance(parsed, dict):
        raise ValueError("expected a JSON object")
    return parsed
