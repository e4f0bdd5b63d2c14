"""Sums a dataset's verdicts up by task, batch or a field of its episodes."""

from collections.abc import Iterable

from msgspec import Struct

from rayqc.errors import unknown_name
from rayqc.judging.relations import literal

_BUILT_IN = {
    "task": "select dataset, episode_index, nullif(array_to_string(tasks, ' Then: '), '') as name from episodes",
    "batch": """
        select
            dataset, episode_index,
            coalesce(string_agg(description, ' ' order by trait, batch), 'As in most episodes.') as name
        from episodes
        left join (from batches where batch > 0) using (dataset, episode_index)
        group by dataset, episode_index
    """,
}


class Group(Struct):
    name: str | None
    """None for the episodes that have no value."""
    episodes: int
    statuses: dict[str, int]
    usable_hours: float
    rules: list[str]
    """Those that count against its episodes, the commonest first."""


def check_grouping(by: str, fields: Iterable[str]) -> None:
    known = {*_BUILT_IN, *fields}
    if by.lower() not in map(str.lower, known):
        raise unknown_name("episode field", by, known)


def groups_query(by: str) -> str:
    """Over the table `chosen_verdicts`. The groups with the fewest sound episodes come first."""
    names = (
        _BUILT_IN.get(by.lower())
        or f"""
        select dataset, episode_index, min(value) as name from episode_fields
        where lower(episode_fields.name) = lower({literal(by)}) group by dataset, episode_index
    """
    )
    return f"""
        select
            dataset, name, count(*) as episodes, histogram(status) as statuses,
            sum(usable_s) / 3600 as usable_hours,
            coalesce(map_entries(list_histogram(flatten(list(reasons)))), []) as counts,
            [each[2] for each in list_sort([(-each.value::bigint, each.key) for each in counts])] as rules
        from chosen_verdicts
        left join ({names}) using (dataset, episode_index)
        group by dataset, name
        order by avg((recommendation = 'keep')::int), name
    """
