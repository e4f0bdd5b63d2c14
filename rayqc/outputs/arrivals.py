"""Tells how the episodes that are new to a lake differ from those that it held."""

import msgspec
from msgspec import Struct

from rayqc.judging.relations import rows_of
from rayqc.judging.session import Session
from rayqc.lake.snapshot import Snapshot


class NewBatch(Struct):
    dataset: str
    description: str
    is_held: bool
    """The lake held these episodes, and the new ones outnumber them."""
    held_in: list[str]
    """The datasets whose episodes the lake held."""
    is_judged: bool
    """False if it shows only across datasets that no `signals.robot` joins, and so changes no verdict."""


class _Member(Struct):
    dataset: str
    robot: str


class _Odd(Struct):
    dataset: str
    episode_index: int
    trait: str
    description: str


_ANY_NEW = """
    select 1 from verdicts
    anti join read_parquet({before}, hive_partitioning = false) using (dataset, episode_index)
    limit 1
"""
# Datasets with one robot type and the same dimensions are likely of one rig, even if nobody said so.
_ARRIVALS = """
    create or replace table arrivals as
    with kinds as (
        select dataset, robot_type || ' ' || string_agg(dimension, ' ' order by id) as kind
        from contract
        join declared_datasets using (dataset)
        group by dataset, robot_type
    )
    select
        dataset, episode_index, robot, earlier.dataset is not null as is_held,
        if(is_named, robot, coalesce(kind, robot)) as rig
    from episodes
    join robots using (dataset)
    left join kinds using (dataset)
    left join read_parquet({before}, hive_partitioning = false) as earlier using (dataset, episode_index)
    qualify bool_or(is_held) over (partition by rig) and not bool_and(is_held) over (partition by rig)
"""
_APART = """
    select distinct dataset, rig as robot from arrivals
    qualify count(distinct arrivals.robot) over (partition by rig) > 1
"""
_TOLD = """
    with held as (
        select rig, count(*) as episodes, list_sort(list(distinct dataset)) as held_in
        from arrivals
        where is_held
        group by rig
    ),
    odd as (
        select *, true as is_judged from batches where batch > 0
        union all by name
        select *, false as is_judged
        from ({across})
        anti join (from batches where batch > 0) using (dataset, episode_index, trait)
    )
    select dataset, description, bool_and(is_held) as is_held, held_in, is_judged
    from odd
    join arrivals using (dataset, episode_index)
    join held using (rig)
    group by dataset, description, held_in, episodes, is_judged
    having not bool_and(arrivals.is_held) or 2 * count(*) > episodes
    order by dataset, description
"""


def new_batches(session: Session, before: str) -> list[NewBatch]:
    """`before` has the files of the earlier verdicts."""
    if not session.rows(_ANY_NEW.format(before=before)):
        return []
    session.make(["contract", "declared_datasets", "episodes", "robots"])
    session.rows(_ARRIVALS.format(before=before))
    members = msgspec.convert(session.rows(_APART), list[_Member])
    across = _as_one_robot(session, members) if members else []
    return msgspec.convert(session.rows(_TOLD.format(across=rows_of(_Odd, across))), list[NewBatch])


def _as_one_robot(session: Session, members: list[_Member]) -> list[_Odd]:
    snapshot = Snapshot(session.snapshot.lake, *(member.dataset for member in members))
    with Session(snapshot, session.configs) as joined:
        joined.make(["robots"])
        joined.rows(f"create or replace table robots as {rows_of(_Member, members)}")
        return msgspec.convert(joined.rows("from batches where batch > 0"), list[_Odd])
