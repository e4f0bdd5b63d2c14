"""The configuration: rayqc.toml, --preset and --set, validated against the rules' own settings."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from rayqc.datasets.signals.contract import ArmSettings, SignalSettings
from rayqc.errors import RayqcError, unknown_name
from rayqc.extras.instruction.settings import InstructionSettings
from rayqc.extras.kinematics.settings import ChainSettings, OrientationSettings
from rayqc.extras.reprojection.settings import LensSettings
from rayqc.judging.rulebook import Rulebook, Value
from rayqc.judging.validation import joined, unknown_key, validated
from rayqc.measure.settings import Levels
from rayqc.storage.location import Location, is_url
from rayqc.storage.spreadsheet import read_text

DEFAULT_FILE = "rayqc.toml"

Preset = Literal["default", "reference"]
Overrides = Mapping[str, Any] | Sequence[str]
"""`{"blur.max_lap_var": 12}`, or `["blur.max_lap_var=12"]` as on the command line."""


class Waiver(Struct):
    rule: str
    reason: Annotated[str, Meta(pattern=r"\S")]
    dataset: str | None = None
    episodes: list[Annotated[int, Meta(ge=0, le=1 << 53)]] | None = None
    camera: str | None = None
    variant: str | None = None


class RunSettings(Struct):
    stall_timeout_s: Annotated[float, Meta(ge=1, le=86_400)] = 600


class Threshold(NamedTuple):
    dataset: str | None
    camera: str | None
    rule: str
    setting: str
    value: Value


class Given(Struct):
    """What the user gave, in a form that a judgement can save."""

    file: dict[str, Any] = {}
    file_name: str | None = None
    overrides: dict[str, Any] = {}
    preset: Preset | None = None


# Sections that describe a dataset. They may stand at the top or under [datasets.NAME].
_DATASET_SECTIONS: dict[str, Any] = {
    "measure": Levels,
    "signals": SignalSettings,
    "arms": dict[str, ArmSettings],
    "kinematics": dict[str, ChainSettings],
    "orientation": OrientationSettings,
    "reprojection": dict[str, LensSettings],
    "instruction": InstructionSettings,
}
# Even empty, these switch a check on.
_SWITCHES = ("orientation", "instruction")
_TOP_SECTIONS: dict[str, Any] = {
    "preset": Preset,
    "rule_folders": list[str],
    "waivers": list[Waiver],
    "run": RunSettings,
}


class Config:
    def __init__(self, given: Given) -> None:
        self.given = given
        layers = ((given.file, f"{given.file_name}: "), (given.overrides, "--set "))
        self._top: dict[str, Any] = {}
        for layer, where in layers:
            self._top |= {
                key: validated(layer[key], kind, where + key) for key, kind in _TOP_SECTIONS.items() if key in layer
            }
        self.preset: Preset = given.preset or self._top.get("preset", "default")
        self.run: RunSettings = self._top.get("run", RunSettings())
        self.waivers: list[Waiver] = self._top.get("waivers", [])
        self.rulebook = Rulebook(self._top.get("rule_folders", []))
        for waiver in self.waivers:
            if waiver.rule not in self.rulebook.rules:
                raise RayqcError(
                    f"{given.file_name}: waivers: {unknown_name('rule', waiver.rule, self.rulebook.rules)}"
                )

        self.sources: dict[str, str] = {}
        self.thresholds: list[Threshold] = []
        """From weakest to strongest: the file before --set, and the general before the particular."""
        self._sections: list[tuple[str | None, str, dict[str, Any]]] = []
        for layer, where in layers:
            self._read_scope(layer, where, None, (*_TOP_SECTIONS, "datasets"))
            for name, scope in _tables(layer.get("datasets", {}), where + "datasets").items():
                self._read_scope(scope, f"{where}datasets.{name}", name, ("source",))
                if "source" in scope:
                    self.sources[name] = validated(scope["source"], str, f"{where}datasets.{name}.source")

    def _read_scope(self, scope: dict[str, Any], where: str, dataset: str | None, other_keys: Sequence[str]) -> None:
        self._read_thresholds(scope, where, dataset, None, (*other_keys, *_DATASET_SECTIONS, "cameras"))
        for camera, rules in _tables(scope.get("cameras", {}), joined(where, "cameras")).items():
            self._read_thresholds(rules, joined(where, f"cameras.{camera}"), dataset, camera, ())
        for key, kind in _DATASET_SECTIONS.items():
            if key in scope:
                validated(scope[key], kind, joined(where, key))
                self._sections.append((dataset, key, scope[key]))

    def _read_thresholds(
        self,
        scope: dict[str, Any],
        where: str,
        dataset: str | None,
        camera: str | None,
        other_keys: Sequence[str],
    ) -> None:
        for key, values in scope.items():
            if key in other_keys:
                continue
            rule = self.rulebook.rules.get(key.replace("_", "-"))
            if rule is None:
                raise unknown_key(where, key, [*other_keys, *self.rulebook.rules])
            for name, value in validated(values, dict[str, Any], joined(where, key)).items():
                if name not in rule.settings:
                    raise unknown_key(joined(where, key), name, rule.settings)
                checked = rule.settings[name].check(value, joined(where, f"{key}.{name}"))
                self.thresholds.append(Threshold(dataset, camera, rule.name, name, checked))

    def section(self, key: str, dataset: str, *, with_general: bool = True) -> Any:
        """A section of `_DATASET_SECTIONS` as it stands for one dataset."""
        merged: dict[str, Any] = {}
        scopes = (None, dataset) if with_general else (dataset,)
        layers = [(scope, values) for scope, name, values in self._sections if name == key and scope in scopes]
        for scope, values in layers:
            # One robot's arms are never mixed with another's.
            merged = values if key == "arms" and scope else _overlaid(merged, values)
        return msgspec.convert(merged, _DATASET_SECTIONS[key]) if layers or key not in _SWITCHES else None

    def measuring_hash(self, dataset: str) -> str:
        """Empty when nothing is stated."""
        sections = [(key, values) for scope, key, values in self._sections if scope in (None, dataset)]
        return _hash(sections) if sections else ""

    @property
    def general_values(self) -> dict[str, dict[str, Value]]:
        values = {name: rule.values(self.preset) for name, rule in self.rulebook.rules.items()}
        for threshold in self.thresholds:
            if threshold.dataset is None and threshold.camera is None:
                values[threshold.rule][threshold.setting] = threshold.value
        return values

    @property
    def file_hash(self) -> str:
        return _hash(self.given.file)


def _overlaid(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    return under | {
        key: under.get(key, {}) | value if isinstance(value, dict) else value for key, value in over.items()
    }


def _hash(settings: object) -> str:
    return blake2b(msgspec.json.encode(settings, order="sorted"), digest_size=12).hexdigest()


def _tables(value: Any, where: str) -> dict[str, dict[str, Any]]:
    return validated(value, dict[str, dict[str, Any]], where)


def load_config(
    path: str | os.PathLike[str] | None, overrides: Overrides | None = None, preset: Preset | None = None
) -> Config:
    if preset not in (None, "default", "reference"):
        raise unknown_name("preset", str(preset), ("default", "reference"))
    given = Given(overrides=_parse_overrides(overrides or []), preset=preset)
    if path is not None or Path(DEFAULT_FILE).is_file():
        file = Path(path or DEFAULT_FILE)
        given.file_name = str(file)
        try:
            given.file = tomllib.loads(read_text(file))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise RayqcError(f"{file} is not valid TOML: {error}.") from error
        _anchor_paths(given.file, file.parent)
    _anchor_paths(given.overrides, Path())
    return Config(given)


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
