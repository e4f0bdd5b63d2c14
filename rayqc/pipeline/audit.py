"""Takes datasets from their metadata to a lake that holds their measurements."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from rayqc.datasets.model import Source
from rayqc.datasets.signals.resolve import UnfitError, resolve
from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.errors import BadFileError, LimitError, RayqcError, StorageError
from rayqc.extras.configured import SubjectWithExtras, resolve_extras
from rayqc.judging.config import Config, Configs
from rayqc.judging.session import Session
from rayqc.lake.catalog import catalog_paths
from rayqc.lake.configurations import write_configurations
from rayqc.lake.folders import REBUILT, remove_dataset
from rayqc.lake.runs import Manifest, manifest_path, write_manifest
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.sources import identified, write_known_files
from rayqc.lake.store import partition, reading_again
from rayqc.lake.tables import TABLES
from rayqc.lake.tidy import tidy
from rayqc.measure.table import Record
from rayqc.pipeline.asking import ask_models
from rayqc.pipeline.cataloguing import catalog
from rayqc.pipeline.plan import group_records
from rayqc.pipeline.run import Execution, run_records, unstored
from rayqc.pipeline.selection import Selection
from rayqc.storage.location import Location
from rayqc.storage.retries import in_rounds


def read_sources(
    lake: Location, locations: Mapping[str, Location], options: LooseOptions
) -> tuple[list[Source], list[str]]:
    """A dataset that cannot be read at all does not keep the others from their audit. Returns why, for each."""
    read: dict[str, Source] = {}
    errors: dict[str, str] = {}
    pending = dict(locations)

    def attempt() -> int:
        for name, location in list(pending.items()):
            try:
                read[name] = identified(lake, read_source(name, location, options))
                errors.pop(name, None)
            except (BadFileError, LimitError, StorageError) as error:
                errors[name] = str(error)
                if isinstance(error, StorageError) and not location.is_local:
                    continue
            del pending[name]
        return len(pending)

    in_rounds(attempt, len(pending))
    if not read:
        raise RayqcError("\n".join(errors.values()))
    return [read[name] for name in locations if name in read], list(errors.values())


class Plan(NamedTuple):
    subject: SubjectWithExtras
    records: list[Record]


def plan_datasets(sources: Sequence[Source], configs: Configs) -> list[Plan]:
    """Settings for all datasets apply to those that they fit. Fitting none of them is a mistake."""
    plans, unfit = [], []
    for source in sources:
        for with_general in (True, False):
            try:
                plans.append(_plan(source, configs[source.dataset.name], with_general))
                break
            except UnfitError as error:
                unfit.append(f"{source.dataset.name}: {error}")
                if not with_general or len(unfit) == len(sources):
                    raise RayqcError(f"The configuration does not fit {unfit[-1]}") from error
    for message in unfit:
        logging.getLogger("rayqc").warning("The general settings of the robot are left out for %s", message)
    return plans


def _plan(source: Source, config: Config, with_general: bool) -> Plan:
    dataset = source.dataset
    of_robot = partial(config.section, dataset=dataset.name, with_general=with_general)
    instruction = config.section("instruction", dataset.name)
    contract = resolve(source, of_robot("signals"), of_robot("arms"))
    extras = resolve_extras(
        dataset, contract, of_robot("kinematics"), of_robot("orientation"), of_robot("reprojection"), instruction
    )
    subject = SubjectWithExtras(source, contract, config.section("measure", dataset.name), extras, instruction)
    return Plan(subject, [record for table in TABLES.values() for record in table.plan(subject)])


def measure_datasets(
    lake: Location, plans: list[Plan], configs: Configs, selection: Selection, execution: Execution, manifest: Manifest
) -> list[str]:
    """Catalogs each dataset, and runs the selected work that the lake lacks. Returns what was left undone."""
    write_manifest(lake, manifest)
    try:
        write_configurations(lake, {name: configs[name].given for name in manifest.sources})
        changed_paths = _measure(lake, plans, configs, selection, execution, manifest)
        removed = changed_paths.keys() - catalog_paths(lake).keys()
        for name, paths in changed_paths.items():
            if name in removed:
                remove_dataset(lake, name)
            else:
                tidy(lake, name, paths)
        manifest.state = "incomplete" if manifest.records_failed or removed else "complete"
    except BaseException:
        manifest.state = "stopped"
        raise
    finally:
        manifest.finished_at = now()
        # On a full disk, the error that stopped the run is the one to show.
        with suppress(StorageError) if manifest.state == "stopped" else nullcontext():
            write_manifest(lake, manifest)
    errors = [
        f"{name} was removed from the lake during this check, so nothing of it is kept." for name in sorted(removed)
    ]
    return errors + _failures(lake, manifest)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _measure(
    lake: Location, plans: list[Plan], configs: Configs, selection: Selection, execution: Execution, manifest: Manifest
) -> dict[str, set[str]]:
    """Returns each dataset's files that have changed since its last check."""
    work, changed_paths = [], {}
    for subject, records in plans:
        source, name = subject.source, subject.source.dataset.name
        write_known_files(lake, source)
        changed_paths[name], renewals = catalog(lake, subject, configs[name].measuring_hash(name), records)
        ignored = [camera.key for camera in source.dataset.cameras if configs[name].ignores(name, camera.key)]
        wanted = {record.key for record in selection.records_of(source, records, ignored)}
        selected = [r for r in records if r.key in wanted or (r.key in renewals and not selection.shard)]
        rows_root = _rows_root(lake, source)
        undone = unstored(lake, group_records(source, selected, rows_root))
        for group in undone:
            if prepare := TABLES[group.records[0].table].prepare:
                prepare(replace(source, root=rows_root), group.records)
        manifest.records_planned += len(selected)
        manifest.records_reused += len(selected) - sum(len(group.records) for group in undone)
        work += undone
    if measuring := [group for group in work if not TABLES[group.records[0].table].is_paid_for]:
        run_records(execution, lake, measuring, manifest)
    # Episodes are split by their signals, which are in the lake only now.
    for group in (group for group in work if TABLES[group.records[0].table].is_paid_for):
        config = configs[group.dataset]
        subtasks = reading_again(partial(_subtasks, lake, group.dataset, config))
        ask_models(lake, group, config.section("instruction", group.dataset), subtasks, manifest)
    return changed_paths


def _failures(lake: Location, manifest: Manifest) -> list[str]:
    if not manifest.records_failed:
        return []
    count = f"{manifest.records_failed:,} records were not measured."
    causes = "".join(f"\n  {cause}" for cause in manifest.failures)
    if not manifest.tracebacks:
        return [f"{count} Run the same command to try them again.{causes}"]
    where = f"{lake}/{manifest_path(manifest.run_id)}"
    return [f"{count} Please report this bug in rayqc, with {where}.{causes}\n{manifest.tracebacks[0].rstrip()}"]


def _subtasks(lake: Location, dataset: str, config: Config) -> dict[int, list[tuple[int, int]]]:
    with Session(Snapshot(lake, dataset), {dataset: config}) as session:
        query = "select episode_index, list((start_frame, end_frame) order by start_frame) as spans from subtasks"
        return {row["episode_index"]: row["spans"] for row in session.rows(f"{query} group by all")}


def _rows_root(lake: Location, source: Source) -> Location:
    if not source.rebuilt:
        return source.root
    folder = lake / partition(REBUILT, dataset=source.dataset.name)
    for path, content in source.rebuilt.items():
        folder.write(path, content)
    return folder
