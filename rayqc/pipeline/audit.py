"""Takes datasets from their metadata to a lake that holds their measurements."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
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
from rayqc.measure.frames.table import FrameRecord
from rayqc.measure.screens.table import TABLE as SCREENS
from rayqc.measure.screens.table import plan_screens
from rayqc.measure.table import Record
from rayqc.pipeline.asking import ask_models
from rayqc.pipeline.cataloguing import catalog
from rayqc.pipeline.plan import Batch, group_records
from rayqc.pipeline.run import Execution, run_records, unstored
from rayqc.pipeline.selection import Selection
from rayqc.storage.location import Location
from rayqc.storage.retries import in_rounds

_LONG_JOB_CORE_SECONDS = 120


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

    @property
    def name(self) -> str:
        return self.subject.source.dataset.name

    def selected(self, selection: Selection, config: Config) -> list[Record]:
        source = self.subject.source
        ignored = [camera.key for camera in source.dataset.cameras if config.ignores(self.name, camera.key)]
        return selection.records_of(source, self.records, ignored)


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
    """Catalogs each dataset, and runs the selected work that the lake lacks. Names those removed meanwhile."""
    with recording(lake, manifest):
        write_configurations(lake, {name: configs[name].given for name in manifest.sources})
        changed_paths = _measure(lake, plans, configs, selection, execution, manifest)
        removed = changed_paths.keys() - catalog_paths(lake).keys()
        for plan in plans:
            if plan.name in removed:
                remove_dataset(lake, plan.name)
                manifest.state = "incomplete"
                continue
            if not manifest.is_quick:
                _drop_spent_screens(lake, plan, configs[plan.name])
            tidy(lake, plan.name, changed_paths[plan.name])
    return [
        f"{name} was removed from the lake during this check, so nothing of it is kept." for name in sorted(removed)
    ]


@contextmanager
def recording(lake: Location, manifest: Manifest) -> Iterator[None]:
    """Keeps the manifest in the lake true, however the block ends."""
    manifest.state = "running"
    write_manifest(lake, manifest)
    try:
        yield
        manifest.state = "complete" if manifest.state == "running" and not manifest.records_failed else "incomplete"
    except BaseException:
        manifest.state = "stopped"
        raise
    finally:
        manifest.finished_at = now()
        # On a full disk, the error that stopped the run is the one to show.
        with suppress(StorageError) if manifest.state == "stopped" else nullcontext():
            write_manifest(lake, manifest)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _measure(
    lake: Location, plans: list[Plan], configs: Configs, selection: Selection, execution: Execution, manifest: Manifest
) -> dict[str, set[str]]:
    """Returns each dataset's files that have changed since its last check."""
    work, changed_paths = [], {}
    for plan in plans:
        (subject, records), source, name = plan, plan.subject.source, plan.name
        write_known_files(lake, source)
        changed_paths[name], renewals = catalog(lake, subject, configs[name].measuring_hash(name), records)
        wanted = {record.key for record in plan.selected(selection, configs[name])}
        selected = [r for r in records if r.key in wanted or (r.key in renewals and not selection.shard)]
        if manifest.is_quick:
            screens = plan_screens(_undecoded(lake, source, selected))
            selected = [record for record in selected if not isinstance(record, FrameRecord)] + list(screens)
        rows_root = _rows_root(lake, source)
        undone = unstored(lake, group_records(source, selected, rows_root))
        for group in undone:
            if prepare := TABLES[group.records[0].table].prepare:
                prepare(replace(source, root=rows_root), group.records)
        manifest.records_planned += len(selected)
        manifest.records_reused += len(selected) - sum(len(group.records) for group in undone)
        work += undone
    if measuring := [group for group in work if not TABLES[group.records[0].table].is_paid_for]:
        if not manifest.is_quick:
            _mention_quick(measuring, execution)
        run_records(execution, lake, measuring, manifest)
    # Episodes are split by their signals, which are in the lake only now.
    for group in (group for group in work if TABLES[group.records[0].table].is_paid_for):
        config = configs[group.dataset]
        subtasks = reading_again(partial(_subtasks, lake, group.dataset, config))
        ask_models(lake, group, config.section("instruction", group.dataset), subtasks, manifest)
    return changed_paths


def _undecoded(lake: Location, source: Source, records: list[Record]) -> list[FrameRecord]:
    groups = group_records(source, (record for record in records if isinstance(record, FrameRecord)), source.root)
    return [record for group in unstored(lake, groups) for record in group.records if isinstance(record, FrameRecord)]


def _drop_spent_screens(lake: Location, plan: Plan, config: Config) -> None:
    """A lake that a quick audit began ends as one that a full audit made."""
    folder = partition(SCREENS.name, dataset=plan.name)
    if lake.list_files(folder) and not _undecoded(lake, plan.subject.source, plan.selected(Selection(), config)):
        lake.delete_folder(folder)


def _mention_quick(work: list[Batch], execution: Execution) -> None:
    decoding_s = sum(group.cost_s for group in work if isinstance(group.records[0], FrameRecord))
    if execution.shows_progress and decoding_s > _LONG_JOB_CORE_SECONDS:
        logging.getLogger("rayqc").warning("This decodes every frame. For a first look, --quick is often far faster.")


def describe_failures(lake: Location, manifest: Manifest) -> list[str]:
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
