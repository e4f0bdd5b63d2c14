"""`rayqc judge`."""

import os
from collections.abc import Sequence

from rayqc.config import ConfigRequest, Overrides, Preset
from rayqc.errors import unknown_name
from rayqc.judging.config import Config
from rayqc.lake.catalog import catalog_paths
from rayqc.lake.configurations import read_configurations
from rayqc.lake.store import DEFAULT_LAKE, open_store
from rayqc.outputs.summary import Audit, judge_lake


def judge(
    *,
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    config: str | os.PathLike[str] | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
    dataset: str | Sequence[str] | None = None,
    by: str | None = None,
    dry_run: bool = False,
) -> Audit:
    """Judges `dataset`, or all datasets, from the lake's measurements alone. The others keep their configuration."""
    request = ConfigRequest(config, settings, preset)
    # A mistake in it is named even if no dataset takes it.
    Config(request.given)
    store = open_store(lake)
    known, own = catalog_paths(store), read_configurations(store)
    names = [dataset] if isinstance(dataset, str) else dataset or list(known)
    for name in names:
        if name not in known:
            raise unknown_name("dataset", name, known)
    givens = {name: request.for_judging(name, own.get(name)) for name in names}
    return judge_lake(store, givens, dict.fromkeys(names), saves=not dry_run, by=by)
