"""Finds the file that metadata means, also when its path template is wrong.

A path is only ever looked up among the files listed under the dataset, so metadata cannot lead outside it.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterable

VIDEO_SUFFIXES = (".mp4", ".mkv", ".mov", ".avi", ".webm", ".m4v", ".nut")

_PLACEHOLDER = re.compile(r"\{(\w+)(?::(\d{0,2}d?))?\}")
_CHUNK = re.compile(r"chunk[-_]?(\d{1,15})", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,15}")


def fill(template: str, values: dict[str, int | str]) -> str | None:
    """The path as the official loader would build it; None where it would raise."""

    def replace(match: re.Match[str]) -> str:
        return format(values[match[1]], match[2] or "")

    try:
        path = _PLACEHOLDER.sub(replace, template)
    except KeyError, ValueError:
        return None
    return None if "{" in _PLACEHOLDER.sub("", template) else posixpath.normpath(path)


def file_number(path: str) -> int | None:
    numbers = _NUMBER.findall(posixpath.splitext(posixpath.basename(path))[0])
    return int(numbers[-1]) if numbers else None


def chunk_and_file(path: str) -> tuple[int, int]:
    return int((_CHUNK.findall(path) or [0])[-1]), file_number(path) or 0


def belongs_to(path: str, camera: str) -> bool:
    folders = posixpath.dirname(path).lower().split("/")
    stem = posixpath.splitext(posixpath.basename(path))[0].lower()
    key = camera.lower()
    return key in folders or key.rpartition(".")[2] in folders or stem.startswith(f"{key}_episode")


class NumberedFiles:
    """One camera's videos, or the data files, by the numbers in their names."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = list(paths)
        self._by_number: dict[int | None, list[str]] = defaultdict(list)
        for path in self.paths:
            self._by_number[file_number(path)].append(path)

    def find(self, number: int, chunk: int | None = None) -> str | None:
        """The file with that number, if there is just one."""
        matches = self._by_number.get(number, [])
        if chunk is not None:
            matches = [path for path in matches if int((_CHUNK.findall(path) or [chunk])[-1]) == chunk]
        return matches[0] if len(matches) == 1 else None


class Locator:
    """Resolves one template, and remembers the first time that it led astray."""

    def __init__(self, template: str, listed: Container[str], candidates: NumberedFiles) -> None:
        self._template = template
        self._listed = listed
        self.candidates = candidates
        self.complaint: str | None = None

    def locate(self, values: dict[str, int | str], number: int, chunk: int | None = None) -> str | None:
        """The file that was found, else the path that the template names."""
        named = fill(self._template, values)
        if named in self._listed:
            return named
        found = self.candidates.find(number, chunk)
        if self.complaint is None:
            if named is None:
                self.complaint = f"'{self._template}' cannot be filled in from {', '.join(values)}"
            elif named.startswith(("/", "../")) or ":/" in named:
                self.complaint = f"'{self._template}' leads outside the dataset"
            elif found:
                self.complaint = f"'{self._template}' gives {named}, but the file is {found}"
        return found or named
