"""Units of work. Each has a key that changes when, and only when, what it would store does."""

from collections.abc import Callable
from hashlib import blake2b
from math import nan
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from rayqc.contract.geometry import Chain, Lens, Reading
from rayqc.contract.model import Dimension
from rayqc.datasets.model import Clip
from rayqc.storage.listing import FileInfo

Level = Annotated[int, Meta(ge=0, le=255)]


class Levels(Struct, frozen=True):
    """The pixel levels that are part of a metric's definition. Changing one decodes again."""

    black_level: Level = 20
    bright_level: Level = 245
    change_level: Level = 3


class Record(Struct, gc=False):
    table: str
    key: int
    path: str
    file: FileInfo
    cost_s: float
    """A rough guess at the core time, for sharing work out."""


class ClipRecord(Record, gc=False):
    clip: Clip


class FrameRecord(ClipRecord, gc=False):
    """A time range of one episode in one file: the `piece`-th of `pieces` equal shares of its frames."""

    clip_id: int
    piece: int
    pieces: int
    levels: Levels


class RowsRecord(Record, gc=False):
    fps: float
    default_episode: int | None
    """Whose rows they are, if the file has no episode_index column."""


class SignalRecord(RowsRecord, gc=False):
    dimensions: list[Dimension]


class KinematicsRecord(RowsRecord, gc=False):
    chain: Chain
    urdf_text: str
    fitted: Reading
    """The reading that fits the dataset, with the usual error under the stated one and under this."""
    stated_error_m: float = nan
    fitted_error_m: float = nan


class ReprojectionRecord(ClipRecord, gc=False):
    lens: Lens
    chains: list[Chain]
    urdf_texts: dict[str, str]
    joints: dict[int, dict[str, list[float]]]
    """By sampled row, then by arm."""
    mask_paths: dict[int, str]


class InstructionRecord(ClipRecord):
    task: str
    models: list[str]
    frames: int
    subtasks: list[tuple[int, int]] = []
    endpoint: Any = None


class Job(Record, gc=False):
    """A call whose result goes back to the driver and not into the lake. It may be run again."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]


def key_of(*identity: object) -> int:
    """A positive 62-bit number, with room above it to count pieces."""
    return int.from_bytes(blake2b(msgspec.json.encode(identity), digest_size=8).digest()) >> 2
