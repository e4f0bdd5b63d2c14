"""What people have decided in review: a log to which each save adds a file, so that no two writers collide."""

from collections.abc import Sequence
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct, structs

from rayqc.errors import RayqcError
from rayqc.lake.store import generation_of, partition, ranked_name, reading_again
from rayqc.storage.location import Location
from rayqc.storage.tables import parquet_bytes, to_table

DECISIONS = "decisions"
_MOST_FILES = 32


class Decision(Struct, kw_only=True, gc=False):
    """It replaces an earlier one that is equal up to `end_frame`."""

    episode_index: int
    subject: str
    """`episode`, `finding`, `cut`, `task` or `note`."""
    rule: str | None = None
    variant: str | None = None
    """Of a finding; or what tells one of a person's own cuts from another."""
    camera: str | None = None
    dimension: str | None = None
    start_frame: int | None = None
    end_frame: int | None = None
    value: str | None
    """`keep`, `exclude`, `dismiss`, `cut`, or a text. None withdraws the decision."""
    cut_start: int | None = None
    cut_end: int | None = None
    files_hash: str = ""
    content_hash: str = ""
    """The episode as it was seen, from the view `episode_hashes`."""
    revision: int = 0
    """Its place in the log. A clock can go backwards."""
    decided_at: str = ""


def decision_paths(lake: Location, *datasets: str) -> list[str]:
    folders = [partition(DECISIONS, dataset=name) for name in datasets] or [DECISIONS]
    return [path for folder in folders for path in lake.list_files(folder) if path.endswith(".parquet")]


def add_decisions(lake: Location, dataset: str, decisions: Sequence[Decision]) -> None:
    """They are in the lake when this returns."""

    def attempt() -> None:
        paths = decision_paths(lake, dataset)
        revision, now = 1 + max(map(generation_of, paths), default=0), datetime.now(UTC).isoformat()
        added = to_table(Decision, [structs.replace(each, revision=revision, decided_at=now) for each in decisions])
        merged = paths if len(paths) >= _MOST_FILES else []
        rows = pa.concat_tables([*(_read(lake, path) for path in merged), added])
        # Two servers may have merged the same files.
        content = parquet_bytes(rows.group_by(rows.column_names, use_threads=False).aggregate([]))
        lake.write(f"{partition(DECISIONS, dataset=dataset)}/{ranked_name(revision, content)}", content)
        for path in merged:
            lake.delete(path)

    reading_again(attempt)


def _read(lake: Location, path: str) -> pa.Table:
    try:
        return pq.ParquetFile(pa.BufferReader(lake.read(path))).read()
    except pa.ArrowException as error:
        raise RayqcError(f"{lake}/{path} is damaged. Restore it, or delete it and lose its decisions.") from error
