"""Takes datasets from their metadata to a lake that holds their measurements."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from rayqc.datasets.model import Source
from rayqc.datasets.signals.resolve import UnfitError, resolve
from rayqc.errors import RayqcError
from rayqc.extras.configured import SubjectWithExtras, resolve_extras
from rayqc.judging.config import Config
from rayqc.judging.session import Session
from rayqc.lake.catalog import write_catalog
from rayqc.lake.runs import Manifest
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.store import partition, reading_again
from rayqc.lake.tables import TABLES
from rayqc.lake.tidy import REBUILT
from rayqc.measure.table import Record
from rayqc.pipeline.asking import ask_models
from rayqc.pipeline.plan import catalog_row, group_records
from rayqc.pipeline.run import Execution, run_records, unstored
from rayqc.pipeline.selection import Selection
from rayqc.storage.location import Location


class Plan(NamedTuple):
    subject: SubjectWithExtras
    records: list[Record]


def plan_datasets(sources: Sequence[Source], config: Config) -> list[Plan]:
    """Settings for all datasets apply to those that they fit. Fitting none of them is a mistake."""
    plans, unfit = [], []
    for source in sources:
        for with_general in (True, False):
            try:
                plans.append(_plan(source, config, with_general))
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
    contract = resolve(dataset, of_robot("signals"), of_robot("arms"))
    extras = resolve_extras(
        dataset, contract, of_robot("kinematics"), of_robot("orientation"), of_robot("reprojection"), instruction
    )
    subject = SubjectWithExtras(source, contract, config.section("measure", dataset.name), extras, instruction)
    return Plan(subject, [record for table in TABLES.values() for record in table.plan(subject)])


def measure_datasets(
    lake: Location, plans: list[Plan], config: Config, selection: Selection, execution: Execution, manifest: Manifest
) -> None:
    """Catalogs each dataset, and runs the selected work that the lake lacks."""
    work = []
    for subject, records in plans:
        source = subject.source
        measured_with, cameras = config.measuring_hash(source.dataset.name), selection.cameras_of(source.dataset)
        write_catalog(lake, catalog_row(subject, measured_with, records, cameras))
        rows_root = _rows_root(lake, source)
        selected = selection.records_of(source, records)
        undone = unstored(lake, group_records(source, selected, rows_root))
        to_run = [record for group in undone for record in group.records]
        for group in undone:
            if prepare := TABLES[group.records[0].table].prepare:
                prepare(replace(source, root=rows_root), group.records)
        manifest.records_planned += len(selected)
        manifest.records_reused += len(selected) - len(to_run)
        work += undone
    if measuring := [group for group in work if not TABLES[group.records[0].table].is_paid_for]:
        run_records(execution, lake, measuring, manifest)
    # Episodes are split by their signals, which are in the lake only now.
    for group in (group for group in work if TABLES[group.records[0].table].is_paid_for):
        subtasks = reading_again(partial(_subtasks, lake, group.dataset, config))
        ask_models(lake, group, config.section("instruction", group.dataset), subtasks, manifest)


def _subtasks(lake: Location, dataset: str, config: Config) -> dict[int, list[tuple[int, int]]]:
    with Session(Snapshot(lake, dataset), config) as session:
        query = "select episode_index, list((start_frame, end_frame) order by start_frame) as spans from subtasks"
        return {row["episode_index"]: row["spans"] for row in session.rows(f"{query} group by all")}


def _rows_root(lake: Location, source: Source) -> Location:
    if not source.rebuilt:
        return source.root
    folder = lake / partition(REBUILT, dataset=source.dataset.name)
    for path, content in source.rebuilt.items():
        folder.write(path, content)
    return folder
