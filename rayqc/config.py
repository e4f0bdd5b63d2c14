"""What a user gives: rayqc.toml, --preset and --set, and which of them a dataset goes by."""

import logging
import os
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, convert
from msgspec.structs import replace

from rayqc.errors import RayqcError, unknown_name
from rayqc.storage.location import Location, is_url
from rayqc.storage.spreadsheet import read_text
from rayqc.storage.validation import validated

DEFAULT_FILE = "rayqc.toml"
Preset = Literal["default", "reference"]
Overrides = Mapping[str, Any] | Sequence[str]
"""`{"blur.max_lap_var": 12}`, or `["blur.max_lap_var=12"]` as on the command line."""


_log = logging.getLogger("rayqc")


class Given(Struct):
    """A configuration as the user gave it, whole, so that the lake can keep it with a dataset."""

    file: dict[str, Any] = {}
    file_name: str | None = None
    """The absolute path of the file, or of the rayqc.toml that the working folder did not have."""
    overrides: dict[str, Any] = {}
    preset: Preset | None = None
    rules: dict[str, str] = {}
    """The text of each rule of the user's, by its path."""


class ConfigRequest:
    """What one command says about the configuration."""

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        overrides: Overrides | None = None,
        preset: Preset | None = None,
    ) -> None:
        if preset not in (None, "default", "reference"):
            raise unknown_name("preset", str(preset), ("default", "reference"))
        self.names_file = path is not None
        file = Path(Location(path or DEFAULT_FILE).url)
        self._has_file = self.names_file or file.is_file()
        self.given = Given(
            _read_file(file) if self._has_file else {}, str(file), _parse_overrides(overrides or []), preset
        )
        _anchor_paths(self.given.overrides, Path())
        self.given.rules = _read_rules(self.given, {})

    @property
    def is_plain(self) -> bool:
        return not (self.names_file or self.given.overrides or self.given.preset)

    def for_judging(self, dataset: str, own: Given | None) -> Given:
        """What `check` and `judge` give a dataset. The working folder's file never displaces another that it has."""
        if own is None or self.names_file or own.file_name == self.given.file_name:
            return self.given
        is_free = not _is_there(own) and (self._has_file or not own.file)
        if is_free or dataset in self.given.file.get("datasets", {}):
            return self.given
        self.say_if_unused(dataset, own)
        return self._over(own)

    def for_reading(self, own: Given | None) -> Given:
        """What a dataset's verdicts should follow now: its own, read again, unless the command says otherwise."""
        if own is None or self.names_file:
            return self.given
        if own.file_name == self.given.file_name:
            own = replace(own, file=self.given.file)
        return _read_again(own) if self.is_plain else self._over(own)

    def may_succeed(self, own: Given) -> bool:
        """Whether the working folder's file may be a newer form of `own`'s, which is gone, as after a cluster job."""
        is_other = self._has_file and not self.names_file and own.file != self.given.file
        return is_other and bool(own.file) and not _is_there(own)

    def say_if_unused(self, dataset: str, own: Given) -> None:
        if self._has_file and not self.names_file and own.file_name != self.given.file_name:
            source = own.file_name if own.file else "the defaults"
            _log.warning("%s keeps its own configuration (%s). --config gives it another.", dataset, source)

    def _over(self, own: Given) -> Given:
        return _read_again(replace(own, overrides=self.given.overrides, preset=self.given.preset))


def from_format_1(settings: dict[str, Any], lake: Location) -> Given:
    """Such a lake has the file's name as it was typed, and no copy of the user's rules."""
    given = convert(settings, Given)
    if lake.is_local:
        # The default lake lies beside the default file.
        beside = Path(lake.parent.url, given.file_name or DEFAULT_FILE)
        given.file_name = str(beside) if beside.is_file() == bool(given.file_name) else None
    elif not Path(given.file_name or "").is_absolute():
        given.file_name = None
    # If the folder has moved, only the file as it is now leads to the rules.
    with suppress(RayqcError):
        return replace(given, rules=_read_rules(given, {}))
    with suppress(RayqcError):
        return _read_again(given)
    return given


def _is_there(given: Given) -> bool:
    return given.file_name is not None and Path(given.file_name).is_file()


def _read_again(own: Given) -> Given:
    """Where the files are out of reach, as on another machine, the lake's copy of them stands."""
    again = replace(own, file=_read_file(Path(own.file_name or ""))) if _is_there(own) else own
    return replace(again, rules=_read_rules(again, own.rules))


def _read_file(file: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(read_text(file))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RayqcError(f"{file} is not valid TOML: {error}.") from error
    _anchor_paths(table, file.parent)
    return table


def _read_rules(given: Given, kept: dict[str, str]) -> dict[str, str]:
    where = "--set " if "rule_folders" in given.overrides else f"{given.file_name}: "
    rules: dict[str, str] = {}
    for folder in validated((given.file | given.overrides).get("rule_folders", []), list[str], f"{where}rule_folders"):
        if Path(folder).is_dir():
            rules |= {str(path): read_text(path) for path in sorted(Path(folder).glob("[!.]*.sql"))}
        elif copies := {path: text for path, text in kept.items() if Path(path).parent == Path(folder)}:
            rules |= copies
        else:
            raise RayqcError(f"The rule folder {folder} does not exist.")
    return rules


def _anchor_paths(table: dict[str, Any], folder: Path) -> None:
    """A path in a file is relative to that file."""

    def anchored(path: Any) -> Any:
        return (
            Location(path if is_url(path) else folder / Path(path).expanduser()).url if isinstance(path, str) else path
        )

    for key, value in table.items():
        if isinstance(value, dict):
            _anchor_paths(value, folder)
        elif key == "rule_folders" and isinstance(value, list):
            table[key] = [anchored(path) for path in value]
        elif key in ("source", "urdf", "masks"):
            table[key] = anchored(value)


def _parse_overrides(overrides: Overrides) -> dict[str, Any]:
    pairs = list(overrides.items()) if isinstance(overrides, Mapping) else [_split_override(item) for item in overrides]
    merged: dict[str, Any] = {}
    for key, value in pairs:
        try:
            nested = tomllib.loads(f"{key} = 0")
        except tomllib.TOMLDecodeError as error:
            raise RayqcError(
                f"--set cannot read the key '{key}'. Write it as in TOML, such as blur.max_lap_var=12."
            ) from error
        target = merged
        while isinstance(inner := next(iter(nested.values()), None), dict):
            name = next(iter(nested))
            if not isinstance(target.get(name), dict):
                target[name] = {}
            target, nested = target[name], inner
        target[next(iter(nested), key)] = value.item() if hasattr(value, "item") else value
    return merged


def _split_override(item: str) -> tuple[str, Any]:
    key, equals, text = item.partition("=")
    if not equals:
        raise RayqcError(f"--set takes KEY=VALUE, such as blur.max_lap_var=12, not '{item}'.")
    # A shell strips the quotes that TOML wants around text, and people write .5 and True.
    for spelling in (text, text.lower(), f"0{text}"):
        with suppress(tomllib.TOMLDecodeError):
            return key, tomllib.loads(f"value = {spelling}")["value"]
    return key, text.strip()
