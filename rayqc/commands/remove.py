"""`rayqc remove`."""

import os

from rayqc.errors import unknown_name
from rayqc.lake.catalog import catalog_paths
from rayqc.lake.configurations import write_configurations
from rayqc.lake.folders import names_with_files, remove_dataset
from rayqc.lake.judgements import latest_judgement
from rayqc.lake.store import DEFAULT_LAKE, open_store
from rayqc.outputs.summary import judge_lake


def remove(*datasets: str, lake: str | os.PathLike[str] = DEFAULT_LAKE) -> None:
    """Takes datasets out of a lake, with all that it holds of them."""
    store = open_store(lake)
    for name in set(datasets) - set(catalog_paths(store)):
        if name not in (known := names_with_files(store)):
            raise unknown_name("dataset", name, known)
    # An older lake has its one configuration in a judgement, which is about to be replaced.
    write_configurations(store, {})
    for name in datasets:
        remove_dataset(store, name)
    if latest_judgement(store):
        judge_lake(store, {}, {})
