"""One dataset's configuration, validated against the rules' own settings."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from rayqc.config import Given, Preset
from rayqc.datasets.model import names_camera
from rayqc.datasets.signals.contract import ArmSettings, SignalSettings
from rayqc.errors import RayqcError, unknown_name
from rayqc.extras.instruction.settings import InstructionSettings
from rayqc.extras.kinematics.settings import ChainSettings, OrientationSettings
from rayqc.extras.reprojection.settings import LensSettings
from rayqc.judging.rulebook import Rulebook, Value
from rayqc.measure.settings import MeasureSettings
from rayqc.storage.validation import joined, unknown_key, validated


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


class Ignoring(NamedTuple):
    dataset: str | None
    camera: str
    value: bool


# Sections that describe a dataset. They may stand at the top or under [datasets.NAME].
_DATASET_SECTIONS: dict[str, Any] = {
    "measure": MeasureSettings,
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
        self.rulebook = Rulebook(given.rules)
        for waiver in self.waivers:
            if waiver.rule not in self.rulebook.rules:
                raise RayqcError(
                    f"{given.file_name}: waivers: {unknown_name('rule', waiver.rule, self.rulebook.rules)}"
                )

        self.sources: dict[str, str] = {}
        self.thresholds: list[Threshold] = []
        """From weakest to strongest: the file before --set, and the general before the particular."""
        self.ignored_cameras: list[Ignoring] = []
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
            self._read_thresholds(rules, joined(where, f"cameras.{camera}"), dataset, camera, ("ignored",))
            if "ignored" in rules:
                is_ignored = validated(rules["ignored"], bool, joined(where, f"cameras.{camera}.ignored"))
                self.ignored_cameras.append(Ignoring(dataset, camera, is_ignored))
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
            rule = self.rulebook.tunable.get(key.replace("_", "-"))
            if rule is None:
                raise unknown_key(where, key, [*other_keys, *self.rulebook.tunable])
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
        # An export applies the turn, and nothing is measured by it.
        sections = [
            (key, {name: value for name, value in values.items() if (key, name) != ("orientation", "turn")})
            for scope, key, values in self._sections
            if scope in (None, dataset)
        ]
        return _hash(sections) if sections else ""

    @property
    def general_values(self) -> dict[str, dict[str, Value]]:
        values = {name: rule.values(self.preset) for name, rule in self.rulebook.tunable.items()}
        for threshold in self.thresholds:
            if threshold.dataset is None and threshold.camera is None:
                values[threshold.rule][threshold.setting] = threshold.value
        return values

    def ignores(self, dataset: str, camera: str) -> bool:
        stated = (each for each in self.ignored_cameras[::-1] if each.dataset in (None, dataset))
        return next((each.value for each in stated if names_camera(each.camera, camera)), False)


Configs = Mapping[str, Config]
"""By dataset. Datasets that were given the same share one."""


def configs_of(givens: Mapping[str, Given]) -> dict[str, Config]:
    hashes = {name: _hash(given) for name, given in givens.items()}
    distinct = {key: givens[name] for name, key in hashes.items()}
    configs = {key: Config(given) for key, given in distinct.items()}
    return {name: configs[key] for name, key in hashes.items()}


def _overlaid(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    return under | {
        key: under.get(key, {}) | value if isinstance(value, dict) else value for key, value in over.items()
    }


def _hash(settings: object) -> str:
    return blake2b(msgspec.json.encode(settings, order="sorted"), digest_size=12).hexdigest()


def _tables(value: Any, where: str) -> dict[str, dict[str, Any]]:
    return validated(value, dict[str, dict[str, Any]], where)
