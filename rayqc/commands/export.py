"""`rayqc export`."""

import logging
import os
from pathlib import Path
from typing import Literal, get_args

import msgspec
from msgspec import Struct

from rayqc.commands.sql import Lake, open_lake
from rayqc.errors import RayqcError, unknown_name
from rayqc.judging.config import Overrides, Preset
from rayqc.judging.session import Session
from rayqc.lake.store import DEFAULT_LAKE
from rayqc.outputs.export.decisions import kept_episodes, loading_obstacle, select_episodes
from rayqc.outputs.export.quality_summary import quality_summaries
from rayqc.outputs.tables import format_of, write_relation
from rayqc.pipeline.run import EngineName, Execution
from rayqc.storage.folders import appearing, refuse_existing
from rayqc.storage.location import is_url, replacing

What = Literal["episodes", "verdicts", "findings", "metrics", "summary", "mask", "dataset"]

_TABLES = {
    "verdicts": "select * from selection",
    "findings": "select * from findings",
    "metrics": """
        select
            episode_index, camera, video_path, frame_index::bigint as frame_index, timestamp_ns, timestamp_s,
            mean_gray, black_ratio, bright_ratio, lap_var, tenengrad, mad, changed_ratio, '1.0' as schema_version
        from frame_metrics
        order by episode_index, camera, frame_index
    """,
    "mask": """
        select frame_mask.*, is_kept, is_kept and not is_bad and not is_idle as is_usable
        from frame_mask
        join selection using (dataset, episode_index)
        order by dataset, episode_index, frame_index
    """,
}
_USUAL_NAMES = {
    "verdicts": "verdicts.csv",
    "findings": "findings.csv",
    "metrics": "frame_metrics.parquet",
    "summary": "quality_summary.json",
    "mask": "frame_mask.parquet",
}

_log = logging.getLogger("rayqc")


class Export(Struct):
    output: str | None
    episodes: list[int] | None = None
    """The source episodes that are kept, for `episodes` and `dataset`."""
    clips_encoded_again: int = 0


def export(
    what: What,
    output: str | os.PathLike[str] | None = None,
    *,
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    config: str | os.PathLike[str] | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
    dataset: str | None = None,
    strict: bool = False,
    decisions: str | os.PathLike[str] | None = None,
    engine: EngineName = "auto",
    address: str | None = None,
    workers: int | None = None,
) -> Export:
    """Writes one product of the lake. Episodes are kept if PASS or WARN (`strict`: PASS), unless `decisions` differ."""
    if what not in get_args(What):
        raise unknown_name("export", what, get_args(What))
    if what == "dataset" and not output:
        raise RayqcError("Name a new folder for the dataset with --output.")
    if output and is_url(str(output)):
        raise RayqcError(f"{output} is a URL. Export to a local or mounted path, and copy it from there.")
    opened = open_lake(lake, config=config, settings=settings, preset=preset, dataset=dataset)
    if what in ("episodes", "metrics", "dataset"):
        opened = opened.of_one_dataset()
    path = Path(name) if (name := output or _USUAL_NAMES.get(what)) else None
    decided = Path(decisions) if decisions else None
    if path:
        opened.refuse_to_overwrite_data(path)
        if decided and decided.resolve() == path.resolve():
            raise RayqcError(f"{path} holds the decisions. Name another output.")
    if path and what == "dataset":
        return _export_dataset(opened, path, decided, strict, Execution(engine, address, workers))

    def write(session: Session) -> Export:
        select_episodes(session, decided, strict=strict)
        if path is None or what == "episodes":
            return _export_episodes(session, path)
        if what == "summary":
            with replacing(path) as draft:
                draft.write_bytes(b"[" + b",\n".join(map(msgspec.json.encode, quality_summaries(session))) + b"]\n")
        else:
            file_format, relation = format_of(path), session.query(_TABLES[what])
            with session.explaining():
                write_relation(relation, path, file_format)
        return Export(str(path))

    return opened.reading(write)


def episode_list(episodes: list[int]) -> str:
    return f"[{','.join(map(str, episodes))}]"


def _export_episodes(session: Session, path: Path | None) -> Export:
    episodes = kept_episodes(session)
    if obstacle := loading_obstacle(session):
        _log.warning(obstacle)
    if not episodes:
        _log.warning("No episode is kept. Do not train with this empty list.")
    if path:
        with replacing(path) as draft:
            draft.write_text(episode_list(episodes) + "\n")
    return Export(str(path) if path else None, episodes)


def _export_dataset(lake: Lake, path: Path, decisions: Path | None, strict: bool, execution: Execution) -> Export:
    from rayqc.outputs.export.dataset import DatasetExport

    refuse_existing(path)
    source = lake.unchanged_source()

    def plan(session: Session) -> tuple[DatasetExport, list[int]]:
        select_episodes(session, decisions, strict=strict)
        stated = (config.section("orientation", source.dataset.name) for config in (lake.config, session.config))
        return DatasetExport(session, source, next(filter(None, stated), None)), kept_episodes(session)

    planned, episodes = lake.reading(plan)
    with appearing(path) as draft:
        encoded_again = planned.write(draft, execution)
        # A file that changed while it was copied is as unaudited as one that changed before.
        lake.unchanged_source()
    return Export(str(path), episodes, encoded_again)
