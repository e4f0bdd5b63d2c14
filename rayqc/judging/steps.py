"""The statement that makes each view, macro and rule of a session, and the others that it needs first."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rayqc.judging import relations
from rayqc.judging.config import Config
from rayqc.judging.rulebook import QUERIES, Rule
from rayqc.lake.judgements import Judgement
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.tables import TABLES

_COMMENT_OR_STRING = re.compile(r"--[^\n]*|'[^']*'")
_READ_OR_CALLED = re.compile(r"\b(?:from|join)\s+(\w+)|(\w+(?:\.\w+)?)\(|\b(rule_\w+|no_findings)\b")
_OWN_TABLE = re.compile(r"(\w+) as (?:materialized )?\(")
_ANY_NAME = re.compile(r"(\w+\.\w+)\(|(\w+)")


class Step(NamedTuple):
    sql: str
    what: str
    """How an error names it."""
    needs: frozenset[str] = frozenset()


def names_in(sql: str, *, is_users: bool = False) -> frozenset[str]:
    """What the text may read or call. A user's SQL can take any form, so every word of it counts."""
    code = _COMMENT_OR_STRING.sub(" ", sql).replace('"', "").lower()
    names = frozenset(
        match[match.lastindex or 0] for match in (_ANY_NAME if is_users else _READ_OR_CALLED).finditer(code)
    )
    return names if is_users else names.difference(_OWN_TABLE.findall(code))


def steps_of(snapshot: Snapshot, config: Config, saved: Judgement | None) -> dict[str, Callable[[], Step]]:
    """Views that `saved` holds are read from it. The others are evaluated with `config`."""
    steps: dict[str, Callable[[], Step]] = {
        **{name: partial(_script, sql, f"The view {name}") for name, sql in config.rulebook.views.items()},
        "stored_catalog": lambda: Step(
            f"create table stored_catalog as {relations.stored_catalog(snapshot)}", "Reading the catalog"
        ),
        "rule_findings": lambda: _script(
            f"create view rule_findings as {relations.all_findings(config)}", "The rules' columns"
        ),
        "is_enabled": lambda: Step(
            f"create macro is_enabled(rule, dataset, camera) as {relations.rule_switches(config)}", "The switches"
        ),
    }
    views: dict[str, Callable[[], str]] = {
        **{f"stored_{name}": partial(relations.stored_table, snapshot, name) for name in TABLES},
        "stored_failures": partial(relations.stored_failures, snapshot),
        "unusual_records": partial(relations.unusual_records, snapshot),
        "rules": partial(relations.rules, config),
        "waivers": partial(relations.waivers, config),
    }
    if saved:
        views |= {name: partial(relations.saved_view, snapshot, saved.path(name)) for name in saved.views}
    steps |= {name: partial(_view, name, body) for name, body in views.items()}
    for rule in config.rulebook.rules.values():
        steps[f"rule_{rule.identifier}"] = partial(_rule, config, rule)
        steps[f"{rule.identifier}."] = partial(Step, f'create schema "{rule.identifier}"', f"The rule {rule.path}")
        steps |= {f"{rule.identifier}.{name}": partial(_setting, config, rule, name) for name in rule.settings}
    return steps


def _script(sql: str, what: str) -> Step:
    return Step(re.sub(r"^create ", "create or replace ", sql, count=1, flags=re.MULTILINE), what, names_in(sql))


def _view(name: str, body: Callable[[], str]) -> Step:
    return Step(f"create view {name} as {body()}", f"The view {name}")


def _rule(config: Config, rule: Rule) -> Step:
    body = relations.rule_findings(config, rule)
    needs = names_in(rule.sql if rule.sql in body else "", is_users=not rule.path.startswith(str(QUERIES)))
    return Step(f"create or replace table rule_{rule.identifier} as {body}", f"The rule {rule.path}", needs)


def _setting(config: Config, rule: Rule, name: str) -> Step:
    macro = f'"{rule.identifier}"."{name}"(dataset, camera := null)'
    sql = f"create or replace macro {macro} as {relations.setting(config, rule, name)}"
    return Step(sql, f"The setting {rule.name}.{name}", frozenset([f"{rule.identifier}."]))
