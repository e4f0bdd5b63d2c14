"""Writes the SQL that puts each dataset's configuration before the views."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct

from rayqc.config import Given
from rayqc.judging.config import Config, Configs, Ignoring, Threshold, Waiver
from rayqc.judging.relations import among, literal, rows_of
from rayqc.judging.rulebook import Rule, Value


class _RuleRow(Struct):
    datasets: list[str]
    rule: str
    summary: str
    remedy: str
    needs: str
    explained_by: list[str]
    covers_episode: bool
    mended_by_export: bool


class _WaiverRow(Struct):
    datasets: list[str]
    waiver: Waiver


class Macros:
    """Expressions over `dataset` and `camera`. Where all datasets agree, one is a constant, which scans can use."""

    def __init__(self, configs: Configs) -> None:
        self._datasets: dict[Config, list[str]] = defaultdict(list)
        for dataset, config in configs.items():
            self._datasets[config].append(dataset)
        self._datasets = self._datasets or {Config(Given()): []}
        self.rules: dict[str, list[tuple[Rule, list[str]]]] = defaultdict(list)
        """Each form of a rule, with the datasets that have it: two folders may hold different rules of one name."""
        for config, datasets in self._datasets.items():
            for rule in config.rulebook.rules.values():
                if not any(rule == known for known, _ in self.rules[rule.name]):
                    self.rules[rule.name].append((rule, []))
                next(users for known, users in self.rules[rule.name] if known == rule).extend(datasets)

    @property
    def rule_tables(self) -> dict[str, list[str]]:
        """By rule, a table for each of its forms."""
        return {
            name: [f"rule_{rule.identifier}" + (f"__{place}" if place else "") for place, (rule, _) in enumerate(forms)]
            for name, forms in self.rules.items()
        }

    def _by_dataset(self, expression: Callable[[Config], str | None]) -> str:
        users: dict[str, list[str]] = defaultdict(list)
        for config, datasets in self._datasets.items():
            if (text := expression(config)) is not None:
                users[text] += datasets
        *others, last = users
        cases = " ".join(f"when {among(users[text])} then {text}" for text in others)
        return f"case {cases} else {last} end" if others else last

    def setting(self, rule: str, name: str) -> str:
        def expression(config: Config) -> str | None:
            if (own := config.rulebook.tunable.get(rule)) is None or name not in own.settings:
                return None
            stated = [each for each in config.thresholds if (each.rule, each.setting) == (rule, name)]
            return _by_scope(own.values(config.preset)[name], stated)

        return self._by_dataset(expression)

    def enabled(self, rule: Rule) -> str:
        return "true" if rule.is_essential else self.setting(rule.name, "enabled")

    def is_enabled(self) -> str:
        """Also over `rule`."""
        switches = ((name, self.enabled(forms[0][0])) for name, forms in self.rules.items())
        cases = " ".join(f"when rule = {literal(name)} then {switch}" for name, switch in switches if switch != "true")
        return f"case {cases} else true end" if cases else "true"

    def is_ignored(self) -> str:
        return self._by_dataset(lambda config: _by_scope(False, config.ignored_cameras))

    def is_reference(self) -> str:
        return self._by_dataset(lambda config: literal(config.preset == "reference"))

    def rule_rows(self) -> str:
        rows = [
            _RuleRow(
                users,
                name,
                r.summary,
                " ".join(r.remedy.split()),
                r.needs,
                r.explained_by,
                r.covers_episode,
                r.mended_by_export,
            )
            for name, forms in self.rules.items()
            for r, users in forms
        ]
        return f"select unnest(datasets) as dataset, * exclude (datasets) from ({rows_of(_RuleRow, rows)})"

    def waiver_rows(self) -> str:
        rows = [
            _WaiverRow([name for name in datasets if waiver.dataset in (None, name)], waiver)
            for config, datasets in self._datasets.items()
            for waiver in config.waivers
        ]
        return f"select unnest(datasets) as dataset, waiver.* exclude (dataset) from ({rows_of(_WaiverRow, rows)})"


def _by_scope(default: Value, stated: Sequence[Threshold | Ignoring]) -> str:
    """`stated` runs from weakest to strongest."""
    expression = literal(default)
    cases: list[str] = []
    for each in stated:
        conditions = [] if each.dataset is None else [among([each.dataset])]
        if each.camera is not None:
            conditions.append(f"ends_with('.' || camera, {literal('.' + each.camera)})")
        if conditions:
            cases.insert(0, f"when {' and '.join(conditions)} then {literal(each.value)}")
        else:
            expression, cases = literal(each.value), []
    return f"case {' '.join(cases)} else {expression} end" if cases else expression
