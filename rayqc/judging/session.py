"""A DuckDB connection in which the views of a snapshot come into being as queries need them."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

import duckdb

from rayqc.errors import RayqcError, StorageError, unknown_name
from rayqc.judging import relations
from rayqc.judging.config import Config
from rayqc.judging.rulebook import QUERIES, Rule
from rayqc.lake.judgements import Judgement
from rayqc.lake.snapshot import Snapshot
from rayqc.measure.schemas import TABLES
from rayqc.storage.reader import describe_failure

_COMMENT_OR_STRING = re.compile(r"--[^\n]*|'[^']*'")
_READ_OR_CALLED = re.compile(r"\b(?:from|join)\s+(\w+)|(\w+(?:\.\w+)?)\(|\b(rule_\w+|no_findings)\b")
_STEP = re.compile(r"(\w+) as (?:materialized )?\(")
_ANY_NAME = re.compile(r"(\w+\.\w+)\(|(\w+)")
_LISTS_VIEWS = re.compile(
    r"\b(show\s+(all\s+)?tables|information_schema|duckdb_(views|tables|columns))\b", re.IGNORECASE
)
_VANISHED = re.compile(r"No files found|No such file|FileNotFoundError|Cannot open file")

_BYTES_PER_THREAD = 2 << 30


class Session:
    def __init__(self, snapshot: Snapshot, config: Config, saved: Judgement | None = None) -> None:
        """Views that `saved` holds are read from it. The others are evaluated with `config`."""
        self.snapshot = snapshot
        self.config = config
        self._spill = tempfile.TemporaryDirectory(prefix="rayqc-")
        self._connection = _connect(self._spill.name, snapshot)
        self._begun: set[str] = set()
        self._making: list[str] = []
        self._users: dict[str, set[str]] = defaultdict(set)
        self._makers: dict[str, Callable[[], None]] = {}
        self._register(saved)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._connection.close()
        self._spill.cleanup()

    def _register(self, saved: Judgement | None) -> None:
        snapshot, config = self.snapshot, self.config
        views: dict[str, Callable[[], str]] = {
            **{f"stored_{name}": partial(relations.stored_table, snapshot, name) for name in TABLES},
            "stored_failures": partial(relations.stored_failures, snapshot),
            "unusual_records": partial(relations.unusual_records, snapshot),
            "rules": partial(relations.rules, config),
            "waivers": partial(relations.waivers, config),
        }
        for name, sql in config.rulebook.views.items():
            self._makers[name] = partial(self._run_script, sql, f"The view {name}")
        if saved:
            views |= {name: partial(self._saved_view, saved, name) for name in saved.views}
        for name, body in views.items():
            self._makers[name] = partial(self._create_view, name, body)
        self._makers["stored_catalog"] = lambda: self._execute(
            f"create table stored_catalog as {relations.stored_catalog(snapshot)}", "Reading the catalog"
        )
        self._makers["rule_findings"] = lambda: self._run_script(
            f"create view rule_findings as {relations.all_findings(config)}", "The rules' columns"
        )
        self._makers["is_enabled"] = lambda: self._execute(
            f"create macro is_enabled(rule, dataset, camera) as {relations.rule_switches(config)}"
        )
        for rule in config.rulebook.rules.values():
            self._makers[f"rule_{rule.identifier}"] = partial(self._evaluate_rule, rule)
            for name in rule.settings:
                self._makers[f"{rule.identifier}.{name}"] = partial(self._create_setting, rule, name)

    def _saved_view(self, saved: Judgement, name: str) -> str:
        files = relations.file_list(self.snapshot.lake, [saved.path(name)])
        only = "true" if self.snapshot.dataset is None else f"dataset = {relations.literal(self.snapshot.dataset)}"
        return f"select * from read_parquet({files}, hive_partitioning = false) where {only}"

    def _create_view(self, name: str, body: Callable[[], str]) -> None:
        self._execute(f"create view {name} as {body()}", f"The view {name}")

    def _create_setting(self, rule: Rule, name: str) -> None:
        schema = f'"{rule.identifier}"'
        value = relations.setting(self.config, rule, name)
        self._execute(
            f"create schema if not exists {schema}; "
            f'create or replace macro {schema}."{name}"(dataset, camera := null) as {value}'
        )

    def _evaluate_rule(self, rule: Rule) -> None:
        body = relations.rule_findings(self.config, rule)
        is_built_in = rule.path.startswith(str(QUERIES))
        self._make_names_in(rule.sql if rule.sql in body else "", _READ_OR_CALLED if is_built_in else _ANY_NAME)
        self._execute(f"create or replace table rule_{rule.identifier} as {body}", f"The rule {rule.path}")

    def _run_script(self, sql: str, what: str) -> None:
        self._make_names_in(sql, _READ_OR_CALLED)
        self._execute(re.sub(r"^create ", "create or replace ", sql, count=1, flags=re.MULTILINE), what)

    def _make_names_in(self, sql: str, pattern: re.Pattern[str]) -> None:
        code = _COMMENT_OR_STRING.sub(" ", sql).replace('"', "").lower()
        own_steps = set(_STEP.findall(code)) if pattern is _READ_OR_CALLED else ()
        for match in pattern.finditer(code):
            if (name := match[match.lastindex or 0]) not in own_steps:
                self.make(name)

    def make(self, name: str) -> None:
        if name not in self._makers:
            return
        self._users[name].update(self._making[-1:])
        if name not in self._begun:
            self._begun.add(name)
            self._making.append(name)
            self._makers[name]()
            self._making.pop()

    def retune(self, config: Config, setting: str) -> None:
        """Takes one setting, such as `blur.max_lap_var`, from `config`. What does not depend on it is kept."""
        self.config = config
        self._forget(setting.replace("-", "_"))

    def _forget(self, name: str) -> None:
        if name in self._begun:
            self._begun.remove(name)
            for user in self._users.pop(name, ()):
                self._forget(user)

    def _execute(self, sql: str, what: str = "The query") -> None:
        with self.explaining(what):
            self._connection.execute(sql)

    @contextmanager
    def explaining(self, what: str = "The query") -> Iterator[None]:
        try:
            yield
        except duckdb.InterruptException as error:
            raise KeyboardInterrupt from error
        except duckdb.Error as error:
            lake = self.snapshot.lake
            if _VANISHED.search(str(error)) and lake.path() in str(error):
                raise FileNotFoundError(str(error).splitlines()[0]) from error
            if not lake.is_local and "\nAt:\n" in str(error):
                raise StorageError(describe_failure(lake.url, Exception(str(error).partition("\nAt:\n")[0]))) from error
            raise RayqcError(f"{what} failed. {self._explained(error)}") from error

    def _explained(self, error: duckdb.Error) -> str:
        missing = re.search(r"Table with name \"?(\w+)\"? does not exist", str(error))
        if missing and missing[1] not in self._makers:
            return str(unknown_name("view", missing[1], (name for name in self._makers if "." not in name)))
        return str(error)[:1500]

    def query(self, sql: str, parameters: Sequence[Any] | None = None) -> duckdb.DuckDBPyRelation:
        """A user's query. Its result is fetched under `explaining`."""
        if _LISTS_VIEWS.search(sql):
            for name in self._makers:
                self.make(name)
        self._make_names_in(sql, _ANY_NAME)
        with self.explaining():
            relation = self._connection.sql(sql, params=parameters)
        if relation is None:
            raise RayqcError("The query returns no table. End it with a SELECT.")
        return relation

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[dict[str, Any]]:
        self._make_names_in(sql, _READ_OR_CALLED)
        with self.explaining():
            result = self._connection.execute(sql, parameters)
            names = [column[0] for column in result.description]
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def parquet(self, view: str) -> bytes:
        self.make(view)
        path = f"{self._spill.name}/{view}.parquet"
        self._execute(f"copy {view} to {relations.literal(path)}", f"Saving {view}")
        return Path(path).read_bytes()


def _connect(spill_folder: str, snapshot: Snapshot) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": spill_folder,
            # The operating system already caches local files.
            "enable_external_file_cache": not snapshot.lake.is_local,
        }
    )
    connection.execute("set enable_progress_bar = false")
    if hasattr(os, "sysconf"):
        # Past this DuckDB spills to disk, and a head node keeps room for Ray.
        half_of_memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
        connection.execute(
            f"set memory_limit = '{min(half_of_memory, _BYTES_PER_THREAD * max(2, os.cpu_count() or 1))}B'"
        )
    if not snapshot.lake.is_local:
        connection.register_filesystem(snapshot.lake.filesystem)
    return connection
