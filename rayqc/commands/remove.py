"""`rayqc remove`."""

import os

from rayqc.commands.judge import judge_lake
from rayqc.errors import unknown_name
from rayqc.judging.config import load_config
from rayqc.judging.judgement import judged_config
from rayqc.lake.catalog import catalog_paths
from rayqc.lake.judgements import latest_judgement
from rayqc.lake.store import DEFAULT_LAKE, open_store
from rayqc.lake.tidy import remove_dataset


def remove(*datasets: str, lake: str | os.PathLike[str] = DEFAULT_LAKE) -> None:
    """Takes datasets out of a lake. The others keep the settings that they were last judged with."""
    store = open_store(lake)
    known = catalog_paths(store)
    for name in datasets:
        if name not in known:
            raise unknown_name("dataset", name, known)
    for name in datasets:
        remove_dataset(store, name)
    if judgement := latest_judgement(store):
        judge_lake(store, judged_config(judgement) or load_config(None), {})
