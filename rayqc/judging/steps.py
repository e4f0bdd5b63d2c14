"""The statement that makes each view, macro and rule of a session, and the others that it needs first."""

from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from typing import NamedTuple

from rayqc.judging import relations
from rayqc.judging.config import Configs
from rayqc.judging.dependencies import reads_of_file
from rayqc.judging.macros import Macros
from rayqc.judging.relations import among, literal, no_rows
from rayqc.judging.rulebook import Rule, Rulebook, layers
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.tables import TABLES

FINDING_COLUMNS = {
    **dict.fromkeys(("dataset", "camera", "dimension", "variant", "kind", "severity"), "varchar"),
    **dict.fromkeys(("episode_index", "start_frame", "end_frame", "start_ns", "end_ns", "bad_frames"), "bigint"),
    **dict.fromkeys(("message", "path", "loader_effect", "correction", "remedy"), "varchar"),
    **dict.fromkeys(("treatment", "repair", "other_dataset"), "varchar"),
    "other_episode": "bigint",
    "tolerance_s": "double",
    "twin_group": "bigint",
}

_IS_GRADED = """case
    when severity in ('info', 'medium', 'high', 'critical')
        and coalesce(kind, 'defect') in ('defect', 'incomplete', 'unreadable', 'unmeasured')
        and coalesce(treatment, 'none') in ('cut', 'drop', 'none') then true
    else error('It gives an unknown kind, severity or treatment: '
        || concat_ws(', ', kind, coalesce(severity, 'null'), treatment))
end"""


class Step(NamedTuple):
    sql: str
    what: str
    """How an error names it."""
    needs: frozenset[str] = frozenset()
    instead: str | None = None
    """What runs if `sql` fails."""


Steps = dict[str, Callable[[], Step]]


def steps_of(snapshot: Snapshot, configs: Configs, saved: Mapping[str, str], bystanders: Collection[str]) -> Steps:
    """`saved` has the files of the views that are read, not evaluated. A command was not given `bystanders`."""
    macros = Macros(configs)
    steps: Steps = {name: partial(_script, sql, f"The view {name}") for name, sql in Rulebook().views.items()}
    made: dict[str, tuple[str, Callable[[], str]]] = {
        **{f"stored_{name}": ("view", partial(relations.stored_table, snapshot, name)) for name in TABLES},
        "stored_catalog": ("table", partial(relations.stored_catalog, snapshot)),
        "stored_failures": ("view", partial(relations.stored_failures, snapshot)),
        "stored_exceptions": ("view", partial(relations.stored_exceptions, snapshot)),
        "stored_stand_ins": ("view", partial(relations.stored_stand_ins, snapshot)),
        "stored_gaps": ("view", partial(relations.stored_gaps, snapshot, partial(_columns_by_rule, macros))),
        "rules": ("table", macros.rule_rows),
        "waivers": ("view", macros.waiver_rows),
        "is_enabled(rule, dataset, camera)": ("macro", macros.is_enabled),
        "is_ignored(dataset, camera)": ("macro", macros.is_ignored),
        "is_reference(dataset)": ("macro", macros.is_reference),
    }
    steps |= {name.partition("(")[0]: partial(_creation, kind, name, body) for name, (kind, body) in made.items()}
    tables = []
    for forms in macros.rules.values():
        for place, (rule, datasets) in enumerate(forms):
            table = f"rule_{rule.identifier}" + (f"__{place}" if place else "")
            tables.append((rule.name, table))
            steps[table] = partial(_rule, macros, rule, table, datasets, bystanders)
    for rule in (*Rulebook().shared.values(), *(rule for forms in macros.rules.values() for rule, _ in forms)):
        schema = rule.identifier
        steps[f"{schema}."] = partial(Step, f'create schema "{schema}"', f"The rule {rule.path}")
        steps |= {f"{schema}.{name}": partial(_setting, macros, rule, name) for name in rule.settings}
    steps["rule_findings"] = partial(_all_findings, tables)
    for name, files in saved.items():
        steps[name] = partial(_creation, "view", name, partial(relations.saved_view, snapshot, files))
    return steps


def _script(sql: str, what: str) -> Step:
    return Step(sql.replace("\ncreate ", "\ncreate or replace ", 1), what, reads_of_file(sql).names)


def _creation(kind: str, name: str, body: Callable[[], str]) -> Step:
    return Step(f"create or replace {kind} {name} as {body()}", f"The {kind} {name}")


def _rule(macros: Macros, rule: Rule, table: str, datasets: list[str], bystanders: Collection[str]) -> Step:
    creation, what = f"create or replace table {table} as", f"The rule {rule.path}"
    if (enabled := macros.enabled(rule)) == "false":
        return Step(f"{creation} {no_rows(FINDING_COLUMNS)}", what)
    # Columns beyond those of a finding stay, for queries.
    sql = f"{creation} select * from ({no_rows(FINDING_COLUMNS)} union all by name (\n{rule.sql}\n)) where {enabled}"
    needs = reads_of_file(rule.sql).names
    if rule.is_built_in:
        return Step(sql, what, needs)
    # One dataset's broken rule stops no command on another, and lets none of its own episodes pass.
    message = literal(f"The rule {rule.path} failed. `rayqc judge` on this dataset says why.")
    instead = f"""{creation} {no_rows(FINDING_COLUMNS)} union all by name
        select dataset, episode_index, 'unmeasured' as kind, 'medium' as severity, {message} as message
        from episodes where {among(datasets)}"""
    sql += f" and if({among(datasets)}, {_IS_GRADED}, false)"
    return Step(sql, what, needs | {"episodes"}, instead if set(datasets) <= set(bystanders) else None)


def _setting(macros: Macros, rule: Rule, name: str) -> Step:
    macro = f'"{rule.identifier}"."{name}"(dataset, camera := null)'
    sql = f"create or replace macro {macro} as {macros.setting(rule.name, name)}"
    return Step(sql, f"The setting {rule.name}.{name}", frozenset([f"{rule.identifier}."]))


def _all_findings(tables: list[tuple[str, str]]) -> Step:
    columns = ", ".join(FINDING_COLUMNS)
    body = " union all ".join(f"select {literal(name)} as rule, {columns} from {table}" for name, table in tables)
    needs = frozenset(table for _, table in tables)
    return Step(f"create or replace view rule_findings as {body}", "The rules' columns", needs)


def _columns_by_rule(macros: Macros) -> dict[str, set[str]]:
    """The columns that each rule names, itself or through intermediate views. Staging views pass every column on."""
    views = Rulebook().views

    @cache
    def columns_of(sql: str) -> set[str]:
        reads = reads_of_file(sql)
        below = (views[name] for name in reads.names if layers().get(name) == "intermediate")
        return set(reads.columns).union(*map(columns_of, below))

    return {name: set().union(*(columns_of(rule.sql) for rule, _ in forms)) for name, forms in macros.rules.items()}
