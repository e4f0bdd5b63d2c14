"""Spares a judgement the work that the one before it did from the same statements."""

from collections.abc import Iterable, Mapping
from functools import cache, partial
from hashlib import blake2b

from rayqc.judging.macros import Macros
from rayqc.judging.relations import file_list
from rayqc.judging.steps import RULE_FINDINGS, Step, Steps, all_findings, reading_saved
from rayqc.lake.judgements import Judgement, Recipe
from rayqc.lake.snapshot import Snapshot
from rayqc.storage.location import Location


def files_of(lake: Location, judgement: Judgement) -> dict[str, str]:
    return {view: file_list(lake, [judgement.path(view)]) for view in judgement.views}


class Reuse:
    """A result holds while its statement reads the same, and so do those of all that it needs, down to each setting."""

    def __init__(self, snapshot: Snapshot, macros: Macros, steps: Steps, earlier: Judgement | None) -> None:
        """`earlier` is a judgement of the same measurements."""
        self._steps = steps
        self._holding = _holding(steps, earlier.recipes) if earlier else {}
        files = files_of(snapshot.lake, earlier) if earlier else {}
        self.shortcuts = reading_saved(snapshot, {view: files[view] for view in files.keys() & self._holding.keys()})
        """Steps that read a saved result, in the place of those that would work it out."""
        if self._holding and RULE_FINDINGS not in self._holding:
            tables = macros.rule_tables
            kept = [rule for rule in tables if self._holding.keys() >= set(tables[rule])]
            self.shortcuts[RULE_FINDINGS] = partial(all_findings, tables, kept, files[RULE_FINDINGS])

    def recipes(self, made: Iterable[str]) -> dict[str, Recipe]:
        """Of all that holds or was `made`, as if no shortcut had been taken."""
        steps = {name: self._steps[name]() for name in made if name not in self._holding}
        return self._holding | {
            name: Recipe(_digest(step), sorted(self._steps.keys() & step.needs - {name}))
            for name, step in steps.items()
        }


def _holding(steps: Steps, recipes: Mapping[str, Recipe]) -> dict[str, Recipe]:
    @cache
    def holds(name: str) -> bool:
        return name in steps and all(map(holds, recipes[name].needs)) and _digest(steps[name]()) == recipes[name].digest

    return {name: recipe for name, recipe in recipes.items() if holds(name)}


def _digest(step: Step) -> str:
    return blake2b(step.sql.encode(), digest_size=12).hexdigest()
