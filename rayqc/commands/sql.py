"""`rayqc sql`, and the lake as a Python object."""

import logging
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import duckdb
import pyarrow as pa

from rayqc.errors import RayqcError, unknown_name
from rayqc.judging.config import Config, Overrides, Preset, load_config
from rayqc.judging.judgement import open_saved
from rayqc.judging.session import Session
from rayqc.lake.catalog import catalog_paths, read_catalog
from rayqc.lake.store import DEFAULT_LAKE, open_store, reading_again
from rayqc.outputs.tables import format_of, write_relation
from rayqc.storage.folders import refuse_inside
from rayqc.storage.location import Location

if TYPE_CHECKING:
    from rayqc.datasets.model import Source

T = TypeVar("T")

_log = logging.getLogger("rayqc")


class Lake:
    """Each call sees the lake as it is then, and holds nothing open."""

    def __init__(self, location: Location, config: Config, dataset: str | None = None) -> None:
        self.location = location
        self.config = config
        self.dataset = dataset

    def sql(self, query: str, parameters: Sequence[Any] | None = None) -> pa.Table:
        """Runs a query over the views. `?` in it stands for the next of `parameters`."""
        return self.fetch(query, lambda relation: relation.to_arrow_table(), parameters)

    def write(self, query: str, output: str | os.PathLike[str], format: str | None = None) -> None:
        """Streams a query's result to a CSV, JSON, JSONL or Parquet file."""
        path = Path(output)
        self.refuse_to_overwrite_data(path)
        file_format = format or format_of(path)
        self.fetch(query, lambda relation: write_relation(relation, path, file_format))

    def fetch(
        self,
        query: str,
        take: Callable[[duckdb.DuckDBPyRelation], T],
        parameters: Sequence[Any] | None = None,
    ) -> T:
        def run(session: Session) -> T:
            relation = session.query(query, parameters)
            with session.explaining():
                return take(relation)

        return self.reading(run)

    def reading(self, read: Callable[[Session], T]) -> T:
        def attempt() -> T:
            session, staleness = open_saved(self.location, self.config, self.dataset)
            with session:
                result = read(session)
            if staleness:
                _log.warning(staleness)
            return result

        return reading_again(attempt)

    def refuse_to_overwrite_data(self, output: Path) -> None:
        def sources() -> list[Location]:
            return [
                Location(read_catalog(self.location, path).source) for path in catalog_paths(self.location).values()
            ]

        refuse_inside(output, reading_again(sources))

    def of_one_dataset(self) -> "Lake":
        """This lake narrowed to its named dataset, or to its only one."""
        names = list(catalog_paths(self.location))
        if self.dataset is not None and self.dataset not in names:
            raise unknown_name("dataset", self.dataset, names)
        if self.dataset is None and len(names) != 1:
            raise RayqcError(
                f"The lake holds {len(names)} datasets. Choose one with --dataset: {', '.join(names[:20])}"
            )
        return Lake(self.location, self.config, self.dataset or names[0])

    def unchanged_source(self) -> "Source":
        """The dataset as it was audited, for reading its files again."""
        from rayqc.lake.sources import audited_source

        return audited_source(self.location, self.of_one_dataset().dataset or "")


def open_lake(
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    *,
    config: str | os.PathLike[str] | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
    dataset: str | None = None,
) -> Lake:
    """Opens a lake on its latest judgement. With `settings` or `preset`, the views are evaluated afresh."""
    return Lake(open_store(lake), load_config(config, settings, preset), dataset)


def sql(
    query: str,
    *,
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    config: str | os.PathLike[str] | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
    dataset: str | None = None,
) -> pa.Table:
    """Runs one query over a lake's views."""
    return open_lake(lake, config=config, settings=settings, preset=preset, dataset=dataset).sql(query)
