"""Saved judgements: the results of the views, with the settings and rules that gave them."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from rayqc.config import Given
from rayqc.storage.location import Location

JUDGEMENTS = "judgements"
_MANIFEST = "judgement.json"
_KEPT = 5


class Recipe(Struct, array_like=True):
    """How a view, a rule or a setting was made."""

    digest: str
    """Of its statement."""
    needs: list[str]


class Judgement(Struct):
    judgement_id: str
    rayqc_version: str
    views: list[str]
    lake_fingerprint: str
    rules_hash: str
    configurations: dict[str, Given] = {}
    """By dataset."""
    thresholds: dict[str, dict[str, Any]] = {}
    """For each dataset, every rule's values before any per-dataset or per-camera ones."""
    has_failed_rule: bool = False
    recipes: dict[str, Recipe] = {}
    decision_paths: list[str] = []
    settings: dict[str, Any] | None = None
    """In format 1, the configuration of the whole lake."""

    def path(self, view: str) -> str:
        return f"{_folder(self.judgement_id)}/{view}.parquet"


def _folder(judgement_id: str) -> str:
    return f"{JUDGEMENTS}/judgement={judgement_id}"


def manifests(lake: Location) -> list[str]:
    return [path for path in lake.list_files(JUDGEMENTS) if path.endswith(f"/{_MANIFEST}")]


def latest_judgement(lake: Location) -> Judgement | None:
    for path in reversed(manifests(lake)):
        try:
            return msgspec.json.decode(lake.read(path), type=Judgement)
        except msgspec.DecodeError:
            continue
    return None


def save_judgement(lake: Location, judgement: Judgement, files: dict[str, Path]) -> None:
    for view, file in files.items():
        lake.write(judgement.path(view), file.read_bytes())
    # The manifest is written last and deleted first: a judgement without one does not exist.
    lake.write(f"{_folder(judgement.judgement_id)}/{_MANIFEST}", msgspec.json.format(msgspec.json.encode(judgement)))
    for manifest in manifests(lake)[:-_KEPT]:
        lake.delete(manifest)
        lake.delete_folder(manifest.rpartition("/")[0])
