"""`rayqc judge`."""

import os
from collections.abc import Mapping, Sequence

from rayqc.errors import unknown_name
from rayqc.judging.config import Config, Overrides, Preset, load_config
from rayqc.judging.judgement import open_judgement
from rayqc.lake.catalog import catalog_paths
from rayqc.lake.store import DEFAULT_LAKE, open_store, reading_again
from rayqc.outputs.summary import Audit, summarise
from rayqc.storage.location import Location


def judge(
    *,
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    config: str | os.PathLike[str] | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
    dataset: str | Sequence[str] | None = None,
    dry_run: bool = False,
) -> Audit:
    """Judges the whole lake from its measurements alone, and sums up `dataset` or all of them."""
    configuration = load_config(config, settings, preset)
    store = open_store(lake)
    known = catalog_paths(store)
    names = [dataset] if isinstance(dataset, str) else dataset or list(known)
    for name in names:
        if name not in known:
            raise unknown_name("dataset", name, known)
    return judge_lake(store, configuration, dict.fromkeys(names), saves=not dry_run)


def judge_lake(lake: Location, config: Config, chosen: Mapping[str, set[int] | None], *, saves: bool = True) -> Audit:
    def attempt() -> Audit:
        session, previous = open_judgement(lake, config, saves=saves)
        with session:
            return summarise(session, chosen, previous)

    return reading_again(attempt)
