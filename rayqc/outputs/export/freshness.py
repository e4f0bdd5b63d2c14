"""Refuses an export that only another `rayqc check` or `rayqc judge` could make true."""

import logging

from rayqc.errors import RayqcError, StorageError
from rayqc.judging.config import Config
from rayqc.judging.session import Session
from rayqc.lake.catalog import catalog_paths, current_catalog
from rayqc.lake.configurations import read_configurations
from rayqc.lake.runs import latest_manifest
from rayqc.lake.sources import audited_source
from rayqc.outputs.lake import Lake
from rayqc.outputs.terminal.text import counted, ranges
from rayqc.storage.location import Location

_log = logging.getLogger("rayqc")

_UNMEASURED = """
    select
        dataset,
        list(distinct episode_index order by episode_index) as episodes,
        bool_or(variant <> 'failed') as is_untried
    from findings
    semi join (select * from selection where status = 'UNKNOWN' and decision is null) using (dataset, episode_index)
    where rule = 'not-measured' and not is_waived
    group by dataset
"""


def refuse_changed(lake: Lake) -> None:
    """Each dataset must have the files and the settings that it was measured with."""
    kept = read_configurations(lake.location)
    for name in catalog_paths(lake.location, *lake.datasets):
        catalog = current_catalog(lake.location, name)
        own = kept.get(name)
        if own and lake.request.may_succeed(own):
            raise RayqcError(
                f"{name} was judged with a file that is gone, and {lake.request.given.file_name} differs from it. "
                "Run `rayqc judge` to take this one."
            )
        if own:
            lake.request.say_if_unused(name, own)
        wanted = Config(lake.request.for_reading(own)).measuring_hash(name)
        # A file of thresholds alone says nothing about measuring. The dataset's own file, once edited, does.
        is_withdrawn = own and lake.request.is_plain and wanted != Config(own).measuring_hash(name)
        if wanted != catalog.measured_with and (wanted or is_withdrawn):
            raise RayqcError(f"{name} was measured with other settings than these. Run `rayqc check` on it again.")
        if _is_in_reach(Location(catalog.source)):
            audited_source(lake.location, name)
        else:
            _log.warning(
                "%s is out of reach, so whether it has changed since the audit is not checked.", catalog.source
            )


def _is_in_reach(source: Location) -> bool:
    try:
        return bool(source.file_info() or source.list_files("meta", depth=1) or source.list_files(depth=3))
    except StorageError:
        return False


def refuse_unmeasured(session: Session) -> None:
    """A list that silently lacked a shard would look like a whole one. `session` has the table `selection`."""
    for row in session.rows(_UNMEASURED):
        gap = (
            f"{row['dataset']} has {counted(len(row['episodes']), 'episode')} not measured ({ranges(row['episodes'])})"
        )
        last_run = latest_manifest(session.snapshot.lake, row["dataset"])
        is_meant = last_run and last_run.episodes is not None and last_run.shard is None
        if row["is_untried"] and not is_meant:
            raise RayqcError(
                f"{gap}. Run `rayqc check` on all of it, or the missing shards. "
                "To leave a camera out for good, set [cameras.NAME] ignored = true."
            )
        _log.warning("%s. They are not kept.", gap)
