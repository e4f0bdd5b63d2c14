"""Writes each product of `rayqc export`, from a judgement that is current."""

import logging
from pathlib import Path

import msgspec
from msgspec import Struct

from rayqc.errors import RayqcError
from rayqc.judging.session import Session
from rayqc.lake.sources import audited_source, catalogued_source
from rayqc.outputs.export.dataset.account import Account
from rayqc.outputs.export.dataset.options import Options
from rayqc.outputs.export.decisions import select_episodes, warn_of_unapplied
from rayqc.outputs.export.episode_list import loadable_episodes
from rayqc.outputs.export.freshness import refuse_changed, refuse_unmeasured
from rayqc.outputs.export.mask import mask_query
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
}


_log = logging.getLogger("rayqc")


class Export(Struct):
    output: str | None
    episodes: list[int] | None = None
    """The source episodes that are kept, for `episodes` and `dataset`."""
    clips_encoded_again: int = 0
    account: Account | None = None
    """For `dataset`: what was kept, cut, repaired, still flagged and left out."""


def write_product(lake: Lake, what: str, path: Path | None, decisions: Path | None, strict: bool) -> Export:
    """Any but `dataset`."""
    refuse_changed(lake)

    def write(session: Session) -> Export:
        select_episodes(session, decisions, strict=strict)
        if what in ("episodes", "mask"):
            refuse_unmeasured(session)
            warn_of_unapplied(session, with_cuts=what == "episodes")
        if path is None or what == "episodes":
            return _export_episodes(session, path)
        if what == "summary":
            with replacing(path) as draft:
                draft.write_bytes(b"[" + b",\n".join(map(msgspec.json.encode, quality_summaries(session))) + b"]\n")
        else:
            file_format = format_of(path)
            relation = session.query(mask_query(session) if what == "mask" else _TABLES[what])
            with session.explaining():
                write_relation(relation, path, file_format)
        return Export(str(path))

    return lake.reading(write, "export")


def episode_list(episodes: list[int]) -> str:
    return f"[{','.join(map(str, episodes))}]"


def _export_episodes(session: Session, path: Path | None) -> Export:
    episodes = loadable_episodes(session)
    for row in session.rows("select camera from cameras where not is_selected"):
        _log.warning("%s is ignored, and was not audited. Do not train on it.", row["camera"])
    if not episodes:
        _log.warning("No episode is kept. Do not train with this empty list.")
    if path:
        with replacing(path) as draft:
            draft.write_text(episode_list(episodes) + "\n")
    return Export(str(path) if path else None, episodes)


def export_dataset(
    lake: Lake, path: Path, decisions: Path | None, strict: bool, options: Options, execution: Execution
) -> Export:
    from rayqc.outputs.export.dataset.plan import Plan
    from rayqc.outputs.export.dataset.writing import write_dataset

    refuse_existing(path)
    refuse_changed(lake)
    sources = [catalogued_source(lake.location, name) for name in lake.datasets]
    for root in (source.root for source in sources):
        if root.is_local and not Path(root.url).exists():
            raise RayqcError(f"{root} is gone since the audit. Run `rayqc check` on the dataset where it is now.")

    def planned(session: Session) -> Plan:
        select_episodes(session, decisions, strict=strict)
        refuse_unmeasured(session)
        return Plan(session, sources, options, strict)

    plan = lake.reading(planned, "export")
    with appearing(path) as draft:
        encoded_again = write_dataset(plan, draft, execution)
        # A file that changed while it was copied is as unaudited as one that changed before.
        for name in lake.datasets:
            audited_source(lake.location, name)
    return Export(str(path), [take.episode_index for take in plan.kept], encoded_again, plan.account)
