"""Each dataset's configuration, which the lake keeps with it."""

from collections.abc import Mapping
from contextlib import suppress

import msgspec

from rayqc.config import Given, from_format_1
from rayqc.errors import RayqcError
from rayqc.lake.catalog import catalog_paths
from rayqc.lake.judgements import latest_judgement
from rayqc.lake.store import FORMAT_VERSION, dataset_of, format_of, partition, write_marker
from rayqc.storage.location import Location

CONFIGURATION = "configuration"


def read_configurations(lake: Location) -> dict[str, Given]:
    kept: dict[str, Given] = {}
    if format_of(lake) == 1 and (judgement := latest_judgement(lake)):
        # That format had one for the whole lake, in its latest judgement.
        kept = dict.fromkeys(catalog_paths(lake), from_format_1(judgement.settings or {}, lake))
    for path in lake.list_files(CONFIGURATION):
        try:
            with suppress(FileNotFoundError):
                kept[dataset_of(path)] = msgspec.json.decode(lake.read(path), type=Given)
        except msgspec.DecodeError as error:
            raise RayqcError(f"{lake}/{path} is damaged. Delete it and run `rayqc judge` with its --config.") from error
    return kept


def write_configurations(lake: Location, givens: Mapping[str, Given]) -> None:
    """Brings an older lake to this format, too."""
    kept, is_older = read_configurations(lake), format_of(lake) != FORMAT_VERSION
    for name, given in (kept | dict(givens)).items():
        if is_older or given != kept.get(name):
            path = f"{partition(CONFIGURATION, dataset=name)}/configuration.json"
            lake.write(path, msgspec.json.format(msgspec.json.encode(given)))
    if is_older:
        write_marker(lake)
