"""A file of keep or exclude decisions, and the episodes that are kept once it and the lake's own apply."""

import logging
from pathlib import Path

from msgspec import Struct

from rayqc.errors import RayqcError, unknown_name
from rayqc.judging.relations import rows_of
from rayqc.judging.session import Session
from rayqc.lake.catalog import catalog_paths
from rayqc.outputs.terminal.text import counted, ranges
from rayqc.storage.spreadsheet import read_records, whole_cell

CHOICES = ("keep", "exclude")


class Choice(Struct):
    dataset: str
    episode_index: int
    decision: str


def read_choices(path: Path, session: Session) -> list[Choice]:
    shown = list(session.snapshot.catalogs)
    in_lake = catalog_paths(session.snapshot.lake)
    known = {tuple(row.values()) for row in session.rows("select dataset, episode_index from episodes")}
    decided: dict[tuple[str, int], str] = {}
    for line, record in read_records(path, ["episode_index", "decision"]):
        where, choice = f"{path}: line {line}", record["decision"].lower()
        if not choice:
            continue
        if choice not in CHOICES:
            raise RayqcError(f"{where} has '{record['decision']}' for decision; expected keep or exclude.")
        if not record.get("dataset") and len(shown) > 1:
            raise RayqcError(f"{where} names no dataset, and the lake holds {len(shown)}. Add a dataset column.")
        name = record.get("dataset") or shown[0]
        if name not in in_lake:
            alike = [other for other in in_lake if other.casefold() == name.casefold()]
            if len(alike) != 1:
                raise RayqcError(f"{where}: {unknown_name('dataset', name, in_lake)}")
            name = alike[0]
        episode = whole_cell(path, line, record, "episode_index")
        if name in shown and (name, episode) not in known:
            raise RayqcError(f"{where}: {name} has no episode {episode}.")
        if decided.setdefault((name, episode), choice) != choice:
            raise RayqcError(f"{where}: episode {episode} is both kept and excluded.")
    return [Choice(name, episode, choice) for (name, episode), choice in decided.items()]


_SELECTION = """
    create table selection as
    select
        verdicts.* replace (coalesce(filed.decision, outcome) as recommendation),
        coalesce(filed.decision, outcomes.decision) as decision,
        coalesce(
            coalesce(filed.decision, outcomes.decision) = 'keep',
            verdicts.status in ('PASS', 'SCREENED') or (verdicts.status = 'WARN' and not ?)
        ) as is_kept,
        note
    from verdicts
    join outcomes using (dataset, episode_index)
    left join filed using (dataset, episode_index)
    order by dataset, episode_index
"""
_STALE = """
    select dataset, list(episode_index order by episode_index) as episodes
    from outcomes where has_stale_decision group by dataset order by dataset
"""
_UNAPPLIED = """
    select dataset, list(distinct episode_index order by episode_index) as episodes
    from decisions
    semi join (from selection where is_kept) using (dataset, episode_index)
    where holds and (subject = 'task' or (? and cut_start is not null))
    group by dataset order by dataset
"""


def select_episodes(session: Session, decisions: Path | None, *, strict: bool = False) -> None:
    """Makes the table `selection`: the verdicts, with each `decision` and whether the episode `is_kept`."""
    session.rows(f"create table filed as {rows_of(Choice, read_choices(decisions, session) if decisions else [])}")
    session.rows(_SELECTION, [strict])
    _warn(session.rows(_STALE), "changed after review. Of those decisions, only exclusions and cuts still hold")


def warn_of_unapplied(session: Session, *, with_cuts: bool) -> None:
    """A list or a mask leaves the source as it is."""
    what = "a cut or a corrected task" if with_cuts else "a corrected task"
    _warn(session.rows(_UNAPPLIED, [with_cuts]), f"kept with {what}, which only `rayqc export dataset` applies")


def _warn(rows: list[dict], what: str) -> None:
    for row in rows:
        which = f"{counted(len(row['episodes']), 'episode')} ({ranges(row['episodes'])})"
        logging.getLogger("rayqc").warning("%s: %s %s.", row["dataset"], which, what)
