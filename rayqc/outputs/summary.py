"""The answer of `check` and `judge`, as plain records."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, Literal

import msgspec
from msgspec import Struct

from rayqc.config import Given
from rayqc.judging.judgement import MeasureMore, judging
from rayqc.judging.relations import file_list, rows_of
from rayqc.judging.session import Session
from rayqc.lake.judgements import Judgement
from rayqc.lake.runs import Manifest
from rayqc.lake.store import reading_again
from rayqc.outputs.arrivals import NewBatch, new_batches
from rayqc.outputs.groups import Group, check_grouping, groups_query
from rayqc.outputs.terminal.contract import ContractRow, describe
from rayqc.storage.location import Location

STATUSES = ("PASS", "SCREENED", "WARN", "UNKNOWN", "INCOMPLETE", "FAIL")
FailOn = Literal["exclude", "review", "new", "never"]


class Verdict(Struct):
    episode_index: int
    status: str
    recommendation: str
    reasons: list[str]
    duration_s: float
    # The finding that decided it.
    camera: str | None
    start_ns: int | None
    end_ns: int | None
    message: str | None
    decision: str | None = None
    """A person's `keep` or `exclude`."""
    has_stale_decision: bool = False

    @property
    def outcome(self) -> str:
        return self.decision or self.recommendation


class Cause(Struct):
    """A fault, once for all the episodes that share it."""

    rule: str
    variant: str | None
    cameras: list[str]
    severity: str
    findings: int
    episodes: list[int]
    example: str
    remedy: str
    corrections: list[str]
    """Configuration that explains it."""


class Skipped(Struct):
    reason: str
    rules: list[str]
    episodes: int


class Screening(Struct):
    frames: int
    decoded_frames: int
    screened_clips: int
    tested_clips: int
    """Those that gave no cue of a fault, and were decoded all the same."""
    missed_clips: int
    """Those of them that have one."""
    blind_cameras: list[str]


class DatasetSummary(Struct):
    dataset: str
    source: str
    is_loadable: bool | None
    loader_note: str | None
    signals: str | None
    """The contract in a line."""
    statuses: dict[str, int]
    usable_hours: float
    """Of PASS, SCREENED and WARN episodes, as decisions and cuts leave them."""
    total_hours: float
    unselected_episodes: int
    verdicts: list[Verdict]
    causes: list[Cause]
    not_checked: list[Skipped]
    groups: list[Group] = []
    screening: Screening | None = None
    """None without video."""
    excluded_before: list[int] = []
    """By the judgement before this one, as is:"""
    was_loadable: bool | None = None

    def fails(self, fail_on: FailOn) -> bool:
        failing = [verdict for verdict in self.verdicts if verdict.outcome in ("exclude", fail_on)]
        if fail_on == "new":
            undecided = {verdict.episode_index for verdict in failing if verdict.decision is None}
            has_stopped_loading = self.is_loadable is False and self.was_loadable is not False
            return has_stopped_loading or not undecided.issubset(self.excluded_before)
        return fail_on != "never" and (self.is_loadable is False or bool(failing))


class Change(Struct):
    dataset: str
    episode_index: int
    before: str
    after: str
    rules: list[str]
    """Those that count against it now and did not before, or the reverse."""


class Audit(Struct):
    lake: str
    datasets: list[DatasetSummary] = []
    changes: list[Change] = []
    """Statuses that differ from the judgement before, also in datasets that were not asked about."""
    new_batches: list[NewBatch] = []
    run: Manifest | None = None
    errors: list[str] = []
    """What kept planned work from being done."""

    def exit_code(self, fail_on: FailOn = "exclude") -> int:
        return 2 if self.errors else int(any(dataset.fails(fail_on) for dataset in self.datasets))


class _Chosen(Struct):
    dataset: str
    episodes: list[int] | None


def judge_lake(
    lake: Location,
    givens: Mapping[str, Given],
    chosen: Mapping[str, set[int] | None],
    *,
    saves: bool = True,
    by: str | None = None,
    measure_more: MeasureMore | None = None,
) -> Audit:
    """Judges the datasets in `givens` with that configuration, and the others with their own."""

    def attempt() -> Audit:
        with judging(lake, givens, saves=saves, measure_more=measure_more) as (session, previous):
            return summarise(session, chosen, previous, by)

    audit = reading_again(attempt)
    for name in sorted({change.dataset for change in audit.changes} - givens.keys()):
        changes = [change for change in audit.changes if change.dataset == name]
        rules = ", ".join(sorted({rule for change in changes for rule in change.rules}))
        logging.getLogger("rayqc").warning(
            "Verdicts of %s changed too (%d, by %s): a rule compares datasets, or its judgement was stale.",
            *(name, len(changes), rules or "the severity of a finding"),
        )
    return audit


def summarise(
    session: Session, chosen: Mapping[str, set[int] | None], previous: Judgement | None, by: str | None = None
) -> Audit:
    """`chosen` maps each dataset to the episodes asked about; None stands for all."""
    session.make(["datasets", "coverage", "signal_contract", "screening"])
    rows = [_Chosen(name, None if episodes is None else sorted(episodes)) for name, episodes in chosen.items()]
    session.rows(f"create or replace table chosen as {rows_of(_Chosen, rows)}")
    session.rows("""
        create or replace table chosen_verdicts as
        from outcomes
        where dataset in (select dataset from chosen where episodes is null)
            or (dataset, episode_index) in (select (dataset, unnest(episodes)) from chosen)
    """)
    verdicts = _by_dataset(session, Verdict, _VERDICTS)
    causes = _by_dataset(session, Cause, _CAUSES)
    skipped = _by_dataset(session, Skipped, SKIPPED)
    contracts = _by_dataset(session, ContractRow, "select * from signal_contract")
    screenings = _by_dataset(session, Screening, "from screening")
    if by:
        check_grouping(by, (row["name"] for row in session.rows("select distinct name from episode_fields")))
    groups = _by_dataset(session, Group, groups_query(by)) if by else {}
    audit = Audit(session.snapshot.lake.url)
    for row in session.rows(_DATASETS):
        name = row["dataset"]
        counts = Counter(verdict.status for verdict in verdicts[name])
        summary = DatasetSummary(
            dataset=name,
            source=row["source"],
            is_loadable=row["is_loadable"],
            loader_note=row["loader_note"],
            signals=describe(contracts[name]),
            statuses={status: counts[status] for status in STATUSES},
            usable_hours=row["usable_s"] / 3600,
            total_hours=sum(verdict.duration_s for verdict in verdicts[name]) / 3600,
            unselected_episodes=row["episodes"] - len(verdicts[name]),
            verdicts=verdicts[name],
            causes=causes[name],
            not_checked=skipped[name],
            groups=groups.get(name, []),
            screening=next(iter(screenings[name]), None),
        )
        audit.datasets.append(summary)
    if previous:
        before = file_list(session.snapshot.lake, [previous.path("verdicts")])
        audit.changes = msgspec.convert(session.rows(_CHANGES.format(before=before)), list[Change])
        audit.new_batches = new_batches(session, before)
        query = _BEFORE.format(verdicts=before, datasets=file_list(session.snapshot.lake, [previous.path("datasets")]))
        earlier = {row["dataset"]: (row["excluded"], row["is_loadable"]) for row in session.rows(query)}
        for summary in audit.datasets:
            summary.excluded_before, summary.was_loadable = earlier.get(summary.dataset, ([], None))
    return audit


def _by_dataset(session: Session, row_type: type, sql: str) -> dict[str, list[Any]]:
    grouped: dict[str, list[Any]] = defaultdict(list)
    for row in session.rows(sql):
        grouped[row["dataset"]].append(msgspec.convert(row, row_type))
    return grouped


_DATASETS = """
    select *, (select coalesce(sum(usable_s), 0) from chosen_verdicts where dataset = datasets.dataset) as usable_s
    from datasets
    semi join chosen using (dataset)
    order by dataset
"""

_VERDICTS = """
    select *, worst_camera as camera, worst_start_ns as start_ns, worst_end_ns as end_ns, worst_message as message
    from chosen_verdicts
    order by episode_index
"""

_CAUSES = """
    with shown as (
        select * from findings semi join chosen_verdicts using (dataset, episode_index)
        union all
        select * from findings where episode_index is null
    )
    select
        dataset, rule, variant,
        list_sort(list_distinct(list(camera))) as cameras,
        count(*) as findings,
        arg_max(severity, weight) as severity,
        list_sort(list_distinct(list(episode_index))) as episodes,
        first(message order by weight desc, episode_index, start_frame, message) as example,
        min(remedy) as remedy,
        list_sort(list_distinct(list(correction))) as corrections
    from shown
    where not is_waived
    group by dataset, rule, variant
    order by max(weight) desc, len(episodes) desc, rule, variant
"""

SKIPPED = """
    select dataset, reason, list(rule order by rule) as rules, max(episodes_skipped) as episodes
    from coverage
    where episodes_skipped > 0
    group by dataset, reason
    order by episodes desc, reason
"""

_BEFORE = """
    select dataset, is_loadable, coalesce(excluded, []) as excluded
    from read_parquet({datasets}, hive_partitioning = false)
    left join (
        select dataset, list(episode_index order by episode_index) as excluded
        from read_parquet({verdicts}, hive_partitioning = false)
        where recommendation = 'exclude'
        group by dataset
    ) using (dataset)
"""

_CHANGES = """
    select
        dataset, episode_index, earlier.status as before, present.status as after,
        [
            rule for rule in present.reasons || earlier.reasons
            if rule not in present.reasons or rule not in earlier.reasons
        ] as rules
    from (from chosen_verdicts union all from outcomes where dataset not in (select dataset from chosen)) as present
    join read_parquet({before}, hive_partitioning = false) as earlier using (dataset, episode_index)
    where earlier.status <> present.status
    order by dataset, episode_index
"""
