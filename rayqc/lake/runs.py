"""What a run leaves beside its measurements: a manifest, and the records that it could not finish."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

import msgspec
from msgspec import Struct

from rayqc.lake.snapshot import FAILURES
from rayqc.lake.store import partition
from rayqc.storage.location import Location
from rayqc.storage.tables import parquet_bytes, to_table


class Failure(Struct):
    """A network or worker failure. It explains a gap, and never stands in for a result."""

    record_key: int
    run_id: str
    cause: str


class Manifest(Struct):
    run_id: str
    rayqc_version: str
    sources: dict[str, str]
    episodes: str | None
    cameras: list[str] | None
    shard: str | None
    has_video: bool
    settings: dict[str, Any]
    started_at: str
    finished_at: str | None = None
    is_quick: bool = False
    state: Literal["running", "complete", "incomplete", "stopped"] = "running"
    engine: str | None = None
    workers: int = 0
    records_planned: int = 0
    records_reused: int = 0
    records_stored: int = 0
    records_failed: int = 0
    frames_decoded: int = 0
    clips_picked: dict[str, int] = {}
    """How many clips a quick audit decoded in full, by the reason."""
    model_calls: int = 0
    measuring_s: float = 0.0
    """From the start of the first batch to the end of the last, so without Ray's start-up."""
    worker_s: float = 0.0
    """Time that workers spent on records, added up."""
    failures: list[str] = []
    """The first few causes."""
    tracebacks: list[str] = []
    """Of the first few bugs that workers met."""


def manifest_path(run_id: str) -> str:
    return f"runs/{run_id}.json"


def write_manifest(lake: Location, manifest: Manifest) -> None:
    lake.write(manifest_path(manifest.run_id), msgspec.json.format(msgspec.json.encode(manifest)))


def latest_manifest(lake: Location, dataset: str) -> Manifest | None:
    for path in reversed(lake.list_files("runs")):
        with suppress(msgspec.DecodeError):
            if dataset in (manifest := msgspec.json.decode(lake.read(path), type=Manifest)).sources:
                return manifest
    return None


def write_failures(lake: Location, dataset: str, failures: Sequence[Failure]) -> None:
    path = f"{partition(FAILURES, dataset=dataset)}/{failures[0].run_id}.parquet"
    lake.write(path, parquet_bytes(to_table(Failure, failures)))
