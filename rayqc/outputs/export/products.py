"""Writes each product of `rayqc export`, from a judgement that is current."""

import logging
from pathlib import Path

import msgspec
from msgspec import Struct

from rayqc.errors import RayqcError
from rayqc.judging.session import Session
from rayqc.lake.sources import audited_source, catalogued_source
from rayqc.outputs.export.decisions import kept_episodes, loading_obstacle, select_episodes
from rayqc.outputs.export.freshness import refuse_changed, refuse_unmeasured
from rayqc.outputs.export.quality_summary import quality_summaries
from rayqc.outputs.lake import Lake
from rayqc.outputs.tables import format_of, write_relation
from rayqc.pipeline.run import Execution
from rayqc.storage.folders import appearing, refuse_existing
from rayqc.storage.location import replacing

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


_log = logging.getLogger("rayqc")


class Export(Struct):
    output: str | None
    episodes: list[int] | None = None
    """The source episodes that are kept, for `episodes` and `dataset`."""
    clips_encoded_again: int = 0


def write_product(
    lake: Lake, what: str, path: Path | None, decisions: Path | None, strict: bool, execution: Execution
) -> Export:
    if path and what == "dataset":
        return _export_dataset(lake, path, decisions, strict, execution)
    refuse_changed(lake)

    def write(session: Session) -> Export:
        select_episodes(session, decisions, strict=strict)
        if what in ("episodes", "mask"):
            refuse_unmeasured(session)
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

    return lake.reading(write, must_be_current=True)


def episode_list(episodes: list[int]) -> str:
    return f"[{','.join(map(str, episodes))}]"


def _export_episodes(session: Session, path: Path | None) -> Export:
    episodes = kept_episodes(session)
    if obstacle := loading_obstacle(session):
        _log.warning(obstacle)
    for row in session.rows("select camera from cameras where not is_selected"):
        _log.warning("%s is ignored, and was not audited. Do not train on it.", row["camera"])
    if not episodes:
        _log.warning("No episode is kept. Do not train with this empty list.")
    if path:
        with replacing(path) as draft:
            draft.write_text(episode_list(episodes) + "\n")
    return Export(str(path) if path else None, episodes)


def _export_dataset(lake: Lake, path: Path, decisions: Path | None, strict: bool, execution: Execution) -> Export:
    from rayqc.outputs.export.dataset import DatasetExport

    refuse_existing(path)
    refuse_changed(lake)
    (name,) = lake.datasets
    source = catalogued_source(lake.location, name)
    if source.root.is_local and not Path(source.root.url).exists():
        raise RayqcError(f"{source.root} is gone since the audit. Run `rayqc check` on the dataset where it is now.")

    def plan(session: Session) -> tuple[DatasetExport, list[int]]:
        select_episodes(session, decisions, strict=strict)
        refuse_unmeasured(session)
        orientation = session.configs[name].section("orientation", name)
        return DatasetExport(session, source, orientation), kept_episodes(session)

    planned, episodes = lake.reading(plan, must_be_current=True)
    with appearing(path) as draft:
        encoded_again = planned.write(draft, execution)
        # A file that changed while it was copied is as unaudited as one that changed before.
        audited_source(lake.location, name)
    return Export(str(path), episodes, encoded_again)
