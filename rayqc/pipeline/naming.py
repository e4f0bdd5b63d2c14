"""Decides which sources a check reads, and what each is called in the lake."""

import os
from collections.abc import Sequence

from rayqc.datasets.sources import default_name, find_source, identity
from rayqc.errors import RayqcError, unknown_name
from rayqc.judging.config import Config
from rayqc.lake.catalog import catalog_paths, current_catalog
from rayqc.lake.store import format_of
from rayqc.storage.location import Location

_LONGEST_NAME = 80


def name_sources(
    sources: Sequence[str | os.PathLike[str]], names: Sequence[str], config: Config, lake: Location
) -> dict[str, Location]:
    if not sources:
        for name in names:
            if name not in config.sources:
                raise unknown_name("dataset", name, config.sources)
        if not config.sources:
            raise RayqcError('Name a dataset: `rayqc check PATH`, or [datasets.NAME] source = "PATH" in rayqc.toml.')
        named = {name: find_source(config.sources[name]) for name in names or config.sources}
    else:
        if names and len(names) != len(sources):
            raise RayqcError("With sources, --dataset gives each its name: use it once for each, in order.")
        configured = {identity(source): name for name, source in config.sources.items()}
        named = {}
        for place, location in enumerate(map(find_source, sources)):
            name = names[place] if names else configured.get(identity(location.url)) or default_name(location)
            other = named[name].url if name in named else config.sources.get(name) if not names else None
            if other and identity(other) != identity(location.url):
                raise _clash(name, other, location)
            named[name] = location
    for name in named:
        # Hive readers take these two for a missing value.
        if (
            not 0 < len(name.encode(errors="replace")) <= _LONGEST_NAME
            or not name.isprintable()
            or name.upper() in ("NULL", "__HIVE_DEFAULT_PARTITION__")
        ):
            raise RayqcError(
                f"{name!r} cannot name a dataset. Give it a name of up to {_LONGEST_NAME} bytes with --dataset."
            )
    for name, location in named.items():
        if location.holds(lake):
            raise RayqcError(
                f"The lake {lake} would be inside {location}, which rayqc never writes to. Give another --lake."
            )
        if format_of(lake) and name not in names and name not in config.sources:
            _refuse_replacing(lake, name, location)
    return named


def _refuse_replacing(lake: Location, name: str, location: Location) -> None:
    """An unnamed source must not take over another's results. One that has only moved keeps its own."""
    paths = catalog_paths(lake, name)
    if name in paths:
        earlier = Location(current_catalog(lake, name).source)
        has_moved = earlier.is_local and not os.path.exists(earlier.url)  # noqa: PTH110
        if identity(earlier.url) != identity(location.url) and not has_moved:
            raise _clash(name, earlier.url, location)


def _clash(name: str, first: str, second: Location) -> RayqcError:
    return RayqcError(
        f"Two sources are both named '{name}': {first} and {second}. Name one with --dataset, or in rayqc.toml:\n\n"
        f'  [datasets.another-name]\n  source = "{second}"'
    )
