"""The statement that makes each view, macro and rule of a session, and the others that it needs first."""

from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from typing import NamedTuple

from rayqc.judging import relations
from rayqc.judging.dependencies import names_in_built_in, reads_of_file
from rayqc.judging.macros import Macros
from rayqc.judging.relations import among, literal, no_rows
from rayqc.judging.rulebook import Rule, Rulebook, layers
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.tables import TABLES

RULE_FINDINGS = "rule_findings"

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
    """Names that are no steps count for nothing."""
    instead: str | None = None
    """What runs if `sql` fails."""


Steps = dict[str, Callable[[], Step]]


def steps_of(snapshot: Snapshot, macros: Macros, bystanders: Collection[str]) -> Steps:
    """A command was not given `bystanders`."""
    steps: Steps = {name: partial(_script, sql, f"The view {name}") for name, sql in Rulebook().views.items()}
    made: dict[str, tuple[str, Callable[[], str]]] = {
        **{f"stored_{name}": ("view", partial(relations.stored_table, snapshot, name)) for name in TABLES},
        "stored_catalog": ("table", partial(relations.stored_catalog, snapshot)),
        "stored_failures": ("view", partial(relations.stored_failures, snapshot)),
        "stored_decisions": ("view", partial(relations.stored_decisions, snapshot)),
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
    tables = macros.rule_tables
    for name, forms in macros.rules.items():
        for table, (rule, datasets) in zip(tables[name], forms, strict=True):
            steps[table] = partial(_rule, macros, rule, table, datasets, bystanders)
    for rule in (*Rulebook().shared.values(), *(rule for forms in macros.rules.values() for rule, _ in forms)):
        schema = rule.identifier
        steps[f"{schema}."] = partial(Step, f'create schema "{schema}"', f"The rule {rule.path}")
        steps |= {f"{schema}.{name}": partial(_setting, macros, rule, name) for name in rule.settings}
    steps[RULE_FINDINGS] = partial(all_findings, tables)
    return steps


def reading_saved(snapshot: Snapshot, saved: Mapping[str, str]) -> Steps:
    """`saved` has the files of views that are read, not evaluated."""
    return {
        name: partial(_creation, "view", name, partial(relations.saved_view, snapshot, files))
        for name, files in saved.items()
    }


def _script(sql: str, what: str) -> Step:
    return Step(sql.replace("\ncreate ", "\ncreate or replace ", 1), what, names_in_built_in(sql))


def _creation(kind: str, name: str, body: Callable[[], str]) -> Step:
    return Step(f"create or replace {kind} {name} as {body()}", f"The {kind} {name}")


def _rule(macros: Macros, rule: Rule, table: str, datasets: list[str], bystanders: Collection[str]) -> Step:
    creation, what = f"create or replace table {table} as", f"The rule {rule.path}"
    if (enabled := macros.enabled(rule)) == "false":
        return Step(f"{creation} {no_rows(FINDING_COLUMNS)}", what)
    # Columns beyond those of a finding stay, for queries.
    sql = f"{creation} select * from ({no_rows(FINDING_COLUMNS)} union all by name (\n{rule.sql}\n)) where {enabled}"
    if rule.is_built_in:
        return Step(sql, what, names_in_built_in(rule.sql))
    # One dataset's broken rule stops no command on another, and lets none of its own episodes pass.
    message = literal(f"The rule {rule.path} failed. `rayqc judge` on this dataset says why.")
    instead = f"""{creation} {no_rows(FINDING_COLUMNS)} union all by name
        select dataset, episode_index, 'unmeasured' as kind, 'medium' as severity, {message} as message
        from episodes where {among(datasets)}"""
    sql += f" and if({among(datasets)}, {_IS_GRADED}, false)"
    needs = reads_of_file(rule.sql).names | {"episodes"}
    return Step(sql, what, needs, instead if set(datasets) <= set(bystanders) else None)


def _setting(macros: Macros, rule: Rule, name: str) -> Step:
    macro = f'"{rule.identifier}"."{name}"(dataset, camera := null)'
    sql = f"create or replace macro {macro} as {macros.setting(rule.name, name)}"
    return Step(sql, f"The setting {rule.name}.{name}", frozenset([f"{rule.identifier}."]))


def all_findings(tables: Mapping[str, list[str]], kept: Collection[str] = (), saved: str = "") -> Step:
    """The findings of the `kept` rules are in the files `saved`."""
    columns = ", ".join(FINDING_COLUMNS)
    rules = {table: rule for rule in tables if rule not in kept for table in tables[rule]}
    parts = [f"select {literal(rule)} as rule, {columns} from {table}" for table, rule in rules.items()]
    if kept:
        names = ", ".join(map(literal, kept))
        parts.append(f"select * from read_parquet({saved}, hive_partitioning = false) where rule in ({names})")
    sql = f"create or replace table {RULE_FINDINGS} as {' union all '.join(parts)}"
    return Step(sql, "The rules' columns", frozenset(rules))


def _columns_by_rule(macros: Macros) -> dict[str, set[str]]:
    """The columns that each rule names, itself or through intermediate views. Staging views pass every column on."""
    views = Rulebook().views

    @cache
    def columns_of(sql: str) -> set[str]:
        reads = reads_of_file(sql)
        below = (views[name] for name in reads.names if layers().get(name) == "intermediate")
        return set(reads.columns).union(*map(columns_of, below))

    return {name: set().union(*(columns_of(rule.sql) for rule, _ in forms)) for name, forms in macros.rules.items()}
