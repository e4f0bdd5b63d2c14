"""Loads the SQL files: views, and rules with the explanation and settings in their headers."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from graphlib import CycleError, TopologicalSorter
from hashlib import blake2b
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from rayqc.errors import RayqcError, unknown_name
from rayqc.storage.spreadsheet import read_text
from rayqc.storage.validation import validated

_PACKAGE = Path(__file__).parent.parent
# Inside the package in a wheel, beside it in a checkout.
QUERIES = _PACKAGE / "queries" if (_PACKAGE / "queries").is_dir() else _PACKAGE.parent / "queries"

_RULE_FILE = re.compile(r"\s*/\*(.*?)\*/(.*)", re.DOTALL)
_VIEW_SETTINGS = re.compile(r"((?:--.*\n)+)/\*\n((?s:.*?))\*/")
_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_TAKEN_NAMES = {
    "arms",
    "cameras",
    "datasets",
    "instruction",
    "kinematics",
    "main",
    "measure",
    "memory",
    "orientation",
    "preset",
    "reprojection",
    "run",
    "signals",
    "system",
    "temp",
    "waivers",
}
_LARGEST_SETTING = 1e9

Value = bool | int | float
Need = Literal[
    "nothing", "metadata", "rows", "timestamps", "container", "lookup", "episode statistics", "pictures", "frames",
    "scenes", "several scenes", "signals", "pairs", "lags", "arms", "motion", "wrists", "poses", "joint limits",
    "headings", "masks", "answers",
]  # fmt: skip
"""The row of the `evidence` view that an episode must have for a rule to apply."""


class Setting(Struct):
    default: Value
    help: str = ""
    reference: Value | None = None
    """Its value under `--preset reference`, where that differs."""
    min: float = 0
    max: float = _LARGEST_SETTING

    def check(self, value: Any, where: str) -> Value:
        kind = bool if isinstance(self.default, bool) else Annotated[float, Meta(ge=self.min, le=self.max)]
        return validated(value, kind, where)


class Header(Struct):
    summary: str
    remedy: str
    explanation: str = ""
    needs: Need = "frames"
    explained_by: list[str] = []
    """The rules whose findings can be the cause of this one's. The `detections` view decides when one is."""
    covers_episode: bool = False
    """Its frames only point to the worst place, and it explains findings anywhere in the episode."""
    mended_by_export: bool = False
    """`export dataset` always corrects what it finds, up to medium severity."""
    repair: Literal["exchange_cameras", "exchange_channels", "rescale", "shift_video"] | None = None
    """The repair that `--repair RULE` applies, with each finding's `repair` column as its arguments."""
    is_essential: bool = False
    """Verdicts or `is_loadable` would be wrong without it, so it has no `enabled` setting."""
    in_reference: bool = True
    settings: dict[str, Setting] = {}


class Rule(Header, kw_only=True):
    name: str
    path: str
    sql: str

    @property
    def identifier(self) -> str:
        return self.name.replace("-", "_")

    @property
    def is_built_in(self) -> bool:
        return self.name in _built_in()[1]

    def values(self, preset: Literal["default", "reference"]) -> dict[str, Value]:
        return {
            name: setting.default if preset == "default" or setting.reference is None else setting.reference
            for name, setting in self.settings.items()
        }


class Rulebook:
    def __init__(self, own_rules: Mapping[str, str] | None = None) -> None:
        """`own_rules` has the text of each rule of the user's, by its path."""
        self.views, built_in = _built_in()
        self.rules = dict(built_in)
        self.shared = _shared()
        """The views that have settings of their own, which hold for every rule that reads them."""
        for path, text in (own_rules or {}).items():
            rule = _read_rule(Path(path), text)
            if rule.name in self.tunable:
                raise RayqcError(f"{rule.path}: there is already a rule named {rule.name}. Rename the file.")
            self.rules[rule.name] = rule
        for rule in self.rules.values():
            for name in set(rule.explained_by) - set(self.rules):
                raise RayqcError(f"{rule.path}: explained_by: {unknown_name('rule', name, self.rules)}")
        try:
            TopologicalSorter({name: rule.explained_by for name, rule in self.rules.items()}).prepare()
        except CycleError as error:
            raise RayqcError(f"Rules must not explain each other: {' > '.join(error.args[1])}.") from error

    @property
    def tunable(self) -> dict[str, Rule]:
        return self.rules | self.shared


@cache
def layers() -> dict[str, str]:
    """The folder of queries/ that each view, macro and rule is in."""
    return {path.stem: path.relative_to(QUERIES).parts[0] for path in QUERIES.rglob("*.sql")}


@cache
def built_in_hash() -> str:
    views, rules = _built_in()
    anywhere = [msgspec.structs.replace(rule, path="") for rule in rules.values()]
    return blake2b(msgspec.json.encode([views, anywhere], order="sorted"), digest_size=12).hexdigest()


@cache
def _built_in() -> tuple[dict[str, str], dict[str, Rule]]:
    paths = sorted(QUERIES.rglob("*.sql"))
    rules = [_read_rule(path, read_text(path)) for path in paths if "detectors" in path.relative_to(QUERIES).parts]
    views = {path.stem: read_text(path) for path in paths if "detectors" not in path.relative_to(QUERIES).parts}
    return views, {rule.name: rule for rule in rules}


@cache
def _shared() -> dict[str, Rule]:
    found = {}
    for view, sql in _built_in()[0].items():
        if parts := _VIEW_SETTINGS.match(sql):
            name, summary = view.replace("_", "-"), " ".join(parts[1].replace("--", "").split())
            header = tomllib.loads(parts[2]) | {"summary": summary, "remedy": ""}
            found[name] = msgspec.convert(header | {"name": name, "path": f"{view}.sql", "sql": ""}, Rule)
    return found


def _read_rule(path: Path, text: str) -> Rule:
    name = path.stem.lower().replace("_", "-")
    if not _NAME.fullmatch(name) or name in _TAKEN_NAMES:
        raise RayqcError(
            f"{path}: a rule's file name is lower-case words joined by hyphens, and no section of the configuration."
        )
    parts = _RULE_FILE.fullmatch(text)
    if not parts:
        raise RayqcError(f"{path}: a rule starts with a /* ... */ comment that gives its summary and remedy in TOML.")
    try:
        header = validated(tomllib.loads(parts[1]), Header, f"{path}: ")
    except tomllib.TOMLDecodeError as error:
        raise RayqcError(f"{path}: the header is not valid TOML: {error}") from error
    for setting in header.settings:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", setting):
            raise RayqcError(f"{path}: the setting name '{setting}' must be lower-case words joined by underscores.")
    if not header.is_essential:
        header.settings["enabled"] = Setting(True, "Whether the rule runs.", None if header.in_reference else False)
    return Rule(**msgspec.structs.asdict(header), name=name, path=str(path), sql=parts[2].strip().removesuffix(";"))
