"""A user's own keep or exclude decisions, and the episodes that are kept once they apply."""

from pathlib import Path

from msgspec import Struct

from rayqc.errors import RayqcError, unknown_name
from rayqc.judging.relations import rows_of
from rayqc.judging.session import Session
from rayqc.lake.catalog import catalog_paths
from rayqc.storage.spreadsheet import read_records, whole_cell

CHOICES = ("keep", "exclude")


class Decision(Struct):
    dataset: str
    episode_index: int
    decision: str


def _read_decisions(path: Path, session: Session) -> list[Decision]:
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
    return [Decision(name, episode, choice) for (name, episode), choice in decided.items()]


def select_episodes(session: Session, decisions: Path | None, *, strict: bool = False) -> None:
    """Makes the table `selection`: the verdicts, with each `decision` and whether the episode `is_kept`."""
    decided = rows_of(Decision, _read_decisions(decisions, session) if decisions else [])
    session.rows(f"create table decided as {decided}")
    session.rows(
        """
        create table selection as
        select
            verdicts.* replace (coalesce(decision, recommendation) as recommendation),
            decision,
            coalesce(decision = 'keep', status in ('PASS', 'SCREENED') or (status = 'WARN' and not ?)) as is_kept
        from verdicts
        left join decided using (dataset, episode_index)
        order by dataset, episode_index
        """,
        [strict],
    )
