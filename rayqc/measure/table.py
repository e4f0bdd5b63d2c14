"""What every table of the lake is made of. A table's own module holds its row, record, plan and measurement."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from rayqc.datasets.model import Clip, Source
from rayqc.datasets.signals.contract import Contract
from rayqc.measure.settings import MeasureSettings
from rayqc.storage.listing import FileInfo
from rayqc.storage.tables import Float32

Values = list[Float32 | None] | None

SECONDS_PER_FILE = 5e-3
_SECONDS_PER_BYTE = 1e-8
_MOST_SECONDS_PER_FILE = 60.0


class Subject(Struct):
    """A dataset, with the settings that its measurements depend on."""

    source: Source
    contract: Contract
    settings: MeasureSettings


class Record(Struct, gc=False):
    """A unit of work. Its key changes when, and only when, what it would store does."""

    table: str
    key: int
    path: str
    file: FileInfo
    cost_s: float
    """A rough guess at the core time, for sharing work out."""

    @property
    def frames(self) -> float:
        """How many it should decode."""
        return 0

    @property
    def stream(self) -> Hashable:
        """Records of one file and stream are measured on, with the file kept open. None opens it anew."""
        return None


class ClipRecord(Record, gc=False):
    clip: Clip


class RowsRecord(Record, gc=False):
    fps: float
    default_episode: int | None
    """Whose rows they are, if the file has no episode_index column."""


class Table(NamedTuple):
    name: str
    row: type
    version: int
    """Raised when a stored value changes meaning; a check then measures again."""
    plan: Callable[[Any], Iterable[Record]]
    """Everything that there is to measure of a subject, with each file's records together and in time order."""
    measurer: str
    """A function from a file and a record to rows; for streams, a class like `FrameMeasurer`.

    It is named and not imported: Numba takes half a second, which a run that finds all in the lake is spared.
    """
    prepare: Callable[[Source, list[Any]], None] | None = None
    """Completes the records that must run with what takes work to find."""
    partitions: tuple[str, ...] = ("dataset",)
    is_small: bool = True
    is_paid_for: bool = False
    """Its records are never bought twice, even if their file changes and then comes back."""

    def key(self, source: Source, path: str, *parameters: object) -> int:
        return key_of(self.name, self.version, source.dataset.name, path, source.files[path].identity, *parameters)


def key_of(*identity: object) -> int:
    """A positive 62-bit number, with room above it to count pieces."""
    return int.from_bytes(blake2b(msgspec.json.encode(identity), digest_size=8).digest()) >> 2


def file_cost_s(source: Source, path: str) -> float:
    return SECONDS_PER_FILE + min(source.files[path].size * _SECONDS_PER_BYTE, _MOST_SECONDS_PER_FILE)


def data_files(source: Source) -> Iterator[tuple[str, int | None]]:
    """Each data file, with its episode if it has only one."""
    owners: dict[str | None, int | None] = {}
    for episode in source.dataset.episodes:
        owners[episode.data_path] = None if episode.data_path in owners else episode.episode_index
    return ((path, owners.get(path)) for path in source.data_files)


def filmed_clips(source: Source, camera: str) -> Iterator[tuple[Clip, str]]:
    clips = (clip for clip in source.dataset.clips if clip.camera == camera and clip.is_present and clip.length)
    return ((clip, clip.path) for clip in clips if clip.path)


def evenly(items: Sequence[int], count: int) -> list[int]:
    return sorted({items[(2 * place + 1) * len(items) // (2 * count)] for place in range(count)}) if items else []
