"""The lake as a Python object: queries, and the sessions that reports and exports read."""

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from rayqc.config import ConfigRequest
from rayqc.errors import RayqcError, unknown_name
from rayqc.judging.config import Config
from rayqc.judging.judgement import Purpose, reading
from rayqc.judging.session import Session
from rayqc.lake.catalog import catalog_paths, read_catalog
from rayqc.lake.configurations import read_configurations
from rayqc.lake.store import reading_again
from rayqc.outputs.tables import format_of, write_relation
from rayqc.storage.folders import refuse_inside
from rayqc.storage.location import Location, replacing


class Lake:
    """Each call sees the lake as it is then, and holds nothing open."""

    def __init__(self, location: Location, request: ConfigRequest, datasets: Sequence[str] = ()) -> None:
        # A mistake in it is named even if no dataset takes it.
        Config(request.given)
        self.location = location
        self.request = request
        self.datasets = list(dict.fromkeys(datasets))
        """None named means all."""

    def sql(
        self, query: str, parameters: Sequence[Any] | None = None, *, tables: Mapping[str, Any] | None = None
    ) -> pa.Table:
        """Runs a query over the views, and over `tables`: DataFrames or Arrow tables, by name.

        `?` in it stands for the next of `parameters`.
        """
        return self.fetch(query, lambda relation: relation.to_arrow_table(), parameters, tables)

    def write(self, query: str, output: str | os.PathLike[str], format: str | None = None) -> None:
        """Streams a query's result to a CSV, JSON, JSONL or Parquet file."""
        path = Path(output)
        self.refuse_to_overwrite_data(path)
        file_format = format or format_of(path)
        self.fetch(query, lambda relation: write_relation(relation, path, file_format))

    def fetch[T](
        self,
        query: str,
        take: Callable[[duckdb.DuckDBPyRelation], T],
        parameters: Sequence[Any] | None = None,
        tables: Mapping[str, Any] | None = None,
    ) -> T:
        def run(session: Session) -> T:
            for name, table in (tables or {}).items():
                session.register(name, table)
            relation = session.query(query, parameters)
            with session.explaining():
                return take(relation)

        return self.reading(run)

    def dump(self, output: str | os.PathLike[str] | None = None) -> str:
        """A script that gives plain DuckDB every view. It is also written to `output`, if that is given."""
        script = self.reading(Session.script)
        if output:
            self.refuse_to_overwrite_data(Path(output))
            with replacing(Path(output)) as draft:
                draft.write_text(script, encoding="utf-8")
        return script

    def reading[T](self, read: Callable[[Session], T], purpose: Purpose = "query") -> T:
        def attempt() -> T:
            with reading(self.location, self.request, self.datasets, purpose) as session:
                result = read(session)
            if session.warning:
                logging.getLogger("rayqc").warning(session.warning)
            return result

        return reading_again(attempt)

    def config_of(self, dataset: str) -> Config:
        return Config(self.request.for_reading(read_configurations(self.location).get(dataset)))

    def refuse_to_overwrite_data(self, output: Path) -> None:
        def sources() -> list[Location]:
            return [
                Location(read_catalog(self.location, path).source) for path in catalog_paths(self.location).values()
            ]

        refuse_inside(output, reading_again(sources))

    def of_named_datasets(self) -> Lake:
        """This lake narrowed to its named datasets, or to its only one."""
        names = list(catalog_paths(self.location))
        for name in set(self.datasets) - set(names):
            raise unknown_name("dataset", name, names)
        if not self.datasets and len(names) != 1:
            raise RayqcError(
                f"The lake holds {len(names)} datasets. Choose one with --dataset: {', '.join(names[:20])}"
            )
        return Lake(self.location, self.request, self.datasets or names)

    def of_one_dataset(self) -> Lake:
        if len(self.datasets) > 1:
            raise RayqcError(f"This works on one dataset at a time, and got {', '.join(self.datasets)}.")
        return self.of_named_datasets()
