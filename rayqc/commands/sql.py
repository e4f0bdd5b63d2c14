"""`rayqc sql`."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from rayqc.config import ConfigRequest, Overrides, Preset
from rayqc.lake.store import DEFAULT_LAKE, open_store
from rayqc.outputs.lake import Lake


def open_lake(
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    *,
    config: str | os.PathLike[str] | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
    dataset: str | Sequence[str] | None = None,
) -> Lake:
    """Opens a lake on its latest judgement. With `config`, `settings` or `preset`, the views are evaluated afresh."""
    names = [dataset] if isinstance(dataset, str) else dataset or ()
    return Lake(open_store(lake), ConfigRequest(config, settings, preset), names)


def sql(
    query: str,
    *,
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    config: str | os.PathLike[str] | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
    dataset: str | Sequence[str] | None = None,
    tables: Mapping[str, Any] | None = None,
) -> pa.Table:
    """Runs one query over a lake's views, and over `tables`: DataFrames or Arrow tables, by name."""
    return open_lake(lake, config=config, settings=settings, preset=preset, dataset=dataset).sql(query, tables=tables)
