"""Works out what a path or URL holds, and reads it."""

import os
import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from rayqc.datasets.lerobot.features import INFO
from rayqc.datasets.lerobot.reader import read_lerobot
from rayqc.datasets.loose.boundaries import attach_state
from rayqc.datasets.loose.reader import read_loose
from rayqc.datasets.model import Source
from rayqc.datasets.paths import VIDEO_SUFFIXES
from rayqc.errors import RayqcError
from rayqc.storage.hub import TRAINED_REVISIONS, pinned, without_revision
from rayqc.storage.location import Location

_HUB_SNAPSHOT = re.compile(r"datasets--[^/\\]+?--([^/\\]+)[/\\]snapshots[/\\][^/\\]+$")
_HUB_ID = re.compile(r"[\w][\w.-]*/[\w][\w.-]*")
_LOOSE_DEPTH = 3


class LooseOptions(Struct, frozen=True):
    """What metadata would say, for videos that have none."""

    camera: str | None = None
    episode: int | None = None
    state: Path | None = None
    lengths: str | Sequence[int] | None = None


def find_source(text: str | os.PathLike[str]) -> Location:
    """A path, a URL, or an `org/name` that LeRobot has cached. Only an hf:// URL contacts the Hub."""
    location = Location(text)
    if not location.is_local or Path(location.url).exists():
        return location
    if not _HUB_ID.fullmatch(os.fspath(text)):
        raise RayqcError(f"{text} does not exist.")
    if cached := _in_lerobot_cache(os.fspath(text)):
        return Location(cached)
    raise RayqcError(f"{text} does not exist, here or in LeRobot's cache. For the Hub, write hf://datasets/{text}")


def _in_lerobot_cache(repo_id: str) -> Path | None:
    hub_home = Path(os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "huggingface")
    home = Path(os.environ.get("HF_LEROBOT_HOME") or hub_home / "lerobot").expanduser()
    if (home / repo_id / INFO).exists():
        return home / repo_id
    repository = home / "hub" / f"datasets--{repo_id.replace('/', '--')}"
    for revision in TRAINED_REVISIONS:
        with suppress(FileNotFoundError):
            snapshot = repository / "snapshots" / (repository / "refs" / revision).read_text().strip()
            if (snapshot / INFO).exists():
                return snapshot
    newest = max(repository.glob(f"snapshots/*/{INFO}"), key=lambda info: info.lstat().st_mtime, default=None)
    return newest.parent.parent if newest else None


def default_name(location: Location) -> str:
    if snapshot := _HUB_SNAPSHOT.search(location.url):
        return snapshot[1]
    if location.url.startswith("hf://"):
        return Location(without_revision(location.url)).name
    return posixpath.splitext(location.name)[0] if location.name.lower().endswith(VIDEO_SUFFIXES) else location.name


def identity(source: str) -> str:
    """Equal for two spellings of one source, and for two revisions of one Hub repository."""
    if source.startswith("hf://"):
        return without_revision(source)
    source = str(Path(source).parents[1]) if _HUB_SNAPSHOT.search(source) else source
    return str(Path(source).resolve()) if Location(source).is_local else source


def read_source(name: str, location: Location, options: LooseOptions) -> Source:
    if options.lengths is not None and options.state is None:
        raise RayqcError("--lengths parts the rows of a state table into episodes. Give that table with --state.")
    source = _read(name, Location(pinned(location.url)), options)
    if options.state is not None:
        attach_state(source, options.state, options.lengths)
    return source


def _read(name: str, location: Location, options: LooseOptions) -> Source:
    if location.file_info(INFO):
        if options != LooseOptions():
            raise RayqcError(
                f"{location} is a LeRobot dataset, and --camera, --episode and --state describe loose videos. "
                "To audit a part of it, use --cameras or --episodes."
            )
        return read_lerobot(name, location)
    if info := location.file_info():
        if not location.name.lower().endswith(VIDEO_SUFFIXES):
            raise RayqcError(f"{location} is neither a dataset folder nor a video ({', '.join(VIDEO_SUFFIXES)}).")
        return read_loose(name, location, location.parent, {location.name: info}, options.camera, options.episode)

    files = location.list_files(depth=_LOOSE_DEPTH)
    if not files and not location.is_local:
        raise RayqcError(f"{location} does not exist, is empty, or is not open to these credentials.")
    inner = [path.removesuffix(f"/{INFO}") for path in files if path.endswith(f"/{INFO}")]
    if inner:
        raise RayqcError(
            f"{location} is not a dataset, but holds {len(inner)}. Name them, such as {location}/{inner[0]}"
        )
    videos = {path: info for path, info in files.items() if path.lower().endswith(VIDEO_SUFFIXES)}
    if not videos or any(path.startswith(("meta/", "data/chunk-")) for path in files):
        raise RayqcError(f"{location} is not a LeRobot dataset: it has no {INFO}{'' if videos else ', and no videos'}.")
    return read_loose(name, location, location, videos, options.camera, options.episode)
