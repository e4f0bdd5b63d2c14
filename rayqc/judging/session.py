"""A DuckDB connection in which the views of a snapshot come into being as queries need them."""

import re
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from threading import Lock
from typing import Any, Self

import duckdb
import pyarrow as pa

from rayqc.errors import RayqcError, StorageError, unknown_name
from rayqc.judging.config import Configs
from rayqc.judging.dependencies import names_in
from rayqc.judging.interrupts import interruptible
from rayqc.judging.macros import Macros
from rayqc.judging.relations import literal
from rayqc.judging.reuse import Reuse
from rayqc.judging.steps import Step, reading_saved, steps_of
from rayqc.lake.decisions import decision_paths
from rayqc.lake.judgements import Judgement, Recipe
from rayqc.lake.snapshot import Snapshot
from rayqc.machine import usable_bytes, usable_cores
from rayqc.storage.location import Location
from rayqc.storage.reader import describe_failure

# What a query names when it asks which views there are.
_LISTINGS = {"tables", "columns", "__show_tables_expanded", "duckdb_views", "duckdb_tables", "duckdb_columns"}
_VANISHED = re.compile(r"No files found|No such file|FileNotFoundError|Cannot open file")

_BYTES_PER_THREAD = 3 << 30
_LEAST_BYTES_PER_THREAD = 512 << 20
_STEPS_AT_ONCE = 4
_SMALL_LAKE_BYTES = 1 << 30
_TINY_LAKE_BYTES = 4 << 20
_TINY_LAKE_OPTIMIZERS = ["filter_pushdown", "unused_columns", "column_lifetime", "cte_inlining", "join_order"]
_OTHER_OPTIMIZERS = "select string_agg(name, ',') from duckdb_optimizers() where name not in ?"


class Session:
    def __init__(
        self,
        snapshot: Snapshot,
        configs: Configs,
        saved: Mapping[str, str] | None = None,
        bystanders: Collection[str] = (),
        earlier: Judgement | None = None,
    ) -> None:
        """`saved` has the files of the views that are read, not evaluated. A command was not given `bystanders`.

        Of `earlier`, a judgement of the same measurements, only what still holds is read.
        """
        self.snapshot = snapshot
        self.configs = {name: configs[name] for name in snapshot.catalogs}
        self._steps_of = partial(steps_of, snapshot, bystanders=bystanders)
        macros = Macros(self.configs)
        steps = self._steps_of(macros)
        self._reuse = Reuse(snapshot, macros, steps, earlier)
        self._saved = reading_saved(snapshot, saved or {})
        self._steps = steps | self._reuse.shortcuts | self._saved
        self._made: dict[str, Step] = {}
        self._making = Lock()
        self.has_failed_rule = False
        self.warning: str | None = None
        """What its reader should know of the judgement."""
        self._lake_bytes = sum(file.size for file in snapshot.files.values())
        self._spill = tempfile.TemporaryDirectory(prefix="rayqc-")
        self._connection = _connect(self._spill.name, snapshot.lake, self._lake_bytes)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        # Ctrl-C can leave a call unfinished.
        with suppress(duckdb.ResourceInUseException):
            self._connection.close()
        self._spill.cleanup()

    def make(self, names: Iterable[str]) -> None:
        """Makes the named views and all that they need. Other names are ignored."""
        with self._making:
            wanted = self._with_needs(names, self._made)
            self._run(wanted)
            self._made |= wanted

    @property
    def recipes(self) -> dict[str, Recipe]:
        return self._reuse.recipes(self._made)

    def script(self) -> str:
        """Statements that make every view in a plain DuckDB."""
        steps = self._with_needs(self._steps, ())
        order = _ordering(steps)
        names: list[str] = []
        while ready := order.get_ready():
            names += ready
            order.done(*ready)
        # A statement may end in a comment.
        return "".join(f"{steps[name].sql.rstrip()}\n;\n\n" for name in names)

    def _with_needs(self, names: Iterable[str], made: Collection[str]) -> dict[str, Step]:
        wanted: dict[str, Step] = {}
        pending = sorted(names)
        while pending:
            name = pending.pop()
            if name in self._steps and name not in made and name not in wanted:
                wanted[name] = self._steps[name]()
                pending += sorted(wanted[name].needs)
        return wanted

    def _run(self, steps: dict[str, Step]) -> None:
        """On a small lake most time goes to planning, which takes one core, so independent steps run side by side."""
        if not steps:
            return
        order = _ordering(steps)
        running: dict[Future[None], tuple[str, duckdb.DuckDBPyConnection]] = {}
        ready: list[str] = []
        at_once = _STEPS_AT_ONCE if self._lake_bytes < _SMALL_LAKE_BYTES else 1
        with self._planning_less(), ThreadPoolExecutor(at_once, "rayqc") as pool:
            try:
                while order.is_active():
                    ready += order.get_ready()
                    while ready and len(running) < at_once:
                        name, cursor = ready.pop(), self._connection.cursor()
                        running[pool.submit(self._execute, cursor, steps[name])] = name, cursor
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        future.result()
                        order.done(running.pop(future)[0])
            finally:
                for _, cursor in running.values():
                    cursor.interrupt()

    @contextmanager
    def _planning_less(self) -> Iterator[None]:
        """On a tiny lake most optimizers take longer than the work that they save. A user's query gets them all."""
        with self.explaining(), self._connection.cursor() as cursor:
            if self._lake_bytes < _TINY_LAKE_BYTES:
                ((others,),) = cursor.execute(_OTHER_OPTIMIZERS, [_TINY_LAKE_OPTIMIZERS]).fetchall()
                cursor.execute("set disabled_optimizers = ?", [others])
            yield
            cursor.execute("reset disabled_optimizers")

    def _execute(self, cursor: duckdb.DuckDBPyConnection, step: Step) -> None:
        with self.explaining(step.what):
            try:
                cursor.execute(step.sql)
            except duckdb.ProgrammingError, duckdb.DataError:
                if step.instead is None:
                    raise
                self.has_failed_rule = True
                cursor.execute(step.instead)

    def retune(self, configs: Configs, setting: str) -> None:
        """Takes one setting, such as `blur.max_lap_var`, from `configs`. What does not depend on it is kept."""
        self.configs = dict(configs)
        self._steps = self._steps_of(Macros(configs)) | self._saved
        self._forget(setting.replace("-", "_"))

    def reread_decisions(self) -> None:
        with self._making:
            self.snapshot.decision_paths = decision_paths(self.snapshot.lake, *self.snapshot.datasets)
            self._forget("stored_decisions")

    def _forget(self, name: str) -> None:
        if self._made.pop(name, None):
            for user in [user for user, step in self._made.items() if name in step.needs]:
                self._forget(user)

    @contextmanager
    def explaining(self, what: str = "The query") -> Iterator[None]:
        try:
            with interruptible():
                yield
        except duckdb.Error as error:
            lake = self.snapshot.lake
            if _VANISHED.search(str(error)) and lake.path() in str(error):
                raise FileNotFoundError(str(error).splitlines()[0]) from error
            if not lake.is_local and "\nAt:\n" in str(error):
                raise StorageError(describe_failure(lake.url, Exception(str(error).partition("\nAt:\n")[0]))) from error
            raise RayqcError(f"{what} failed. {self._explained(error)}") from error

    def _explained(self, error: duckdb.Error) -> str:
        missing = re.search(r"Table with name \"?(\w+)\"? does not exist", str(error))
        if missing and missing[1] not in self._steps:
            return str(unknown_name("view", missing[1], (name for name in self._steps if "." not in name)))
        return str(error)[:1500]

    def register(self, name: str, table: Any) -> None:
        """Lets `query` read a user's DataFrame or Arrow table."""
        if name.lower() in self._steps:
            raise RayqcError(f"The lake has a view named {name}. Give your table another name.")
        with self.explaining(f"Reading the table {name}"):
            self._connection.register(name, table)

    def query(self, sql: str, parameters: Sequence[Any] | None = None) -> duckdb.DuckDBPyRelation:
        """A user's query. Its result is fetched under `explaining`."""
        names = names_in(sql)
        self.make(self._steps if names & _LISTINGS else names)
        with self.explaining():
            relation = self._connection.sql(sql, params=parameters)
        if relation is None:
            raise RayqcError("The query returns no table. End it with a SELECT.")
        return relation

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[dict[str, Any]]:
        with self._cursor_for(sql) as cursor:
            result = cursor.execute(sql, parameters)
            names = [column[0] for column in result.description]
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def table(self, sql: str, parameters: Sequence[Any] = ()) -> pa.Table:
        with self._cursor_for(sql) as cursor:
            return cursor.sql(sql, params=parameters).to_arrow_table()

    @contextmanager
    def _cursor_for(self, sql: str) -> Iterator[duckdb.DuckDBPyConnection]:
        """One of its own, since the review app asks from several threads."""
        self.make(names_in(sql))
        with self.explaining(), self._connection.cursor() as cursor:
            yield cursor

    def parquets(self, views: Sequence[str]) -> dict[str, Path]:
        """The views as files, which last as long as the session."""
        self.make(views)
        paths = {view: f"{self._spill.name}/{view}.parquet" for view in views}
        self._run({view: Step(f"copy {view} to {literal(path)}", f"Saving {view}") for view, path in paths.items()})
        return {view: Path(path) for view, path in paths.items()}


def _ordering(steps: dict[str, Step]) -> TopologicalSorter[str]:
    order = TopologicalSorter({name: sorted(steps.keys() & step.needs - {name}) for name, step in steps.items()})
    try:
        order.prepare()
    except CycleError as error:
        raise RayqcError(f"A rule depends on its own result: {' > '.join(error.args[1])}.") from error
    return order


@interruptible()
def _connect(spill_folder: str, lake: Location, lake_bytes: int) -> duckdb.DuckDBPyConnection:
    # Past this DuckDB spills to disk. The rest is for Python, and on a head node for Ray.
    memory_bytes = min(usable_bytes() // 2, _BYTES_PER_THREAD * max(2, usable_cores()))
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": spill_folder,
            "memory_limit": f"{memory_bytes}B",
            "threads": min(usable_cores(), max(1, memory_bytes // _LEAST_BYTES_PER_THREAD)),
            # A join with up to this many episodes then skips the files of all others.
            "dynamic_or_filter_threshold": 512,
            # The operating system already caches local files.
            "enable_external_file_cache": not lake.is_local,
        }
    )
    connection.execute("set enable_progress_bar = false")
    if not lake.is_local:
        connection.register_filesystem(lake.filesystem)
    elif lake_bytes < _TINY_LAKE_BYTES:
        # No statement has work to share, and those that run side by side would wait for the helper threads.
        connection.execute("set threads = 1")
    return connection
