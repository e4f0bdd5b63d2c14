"""Saved judgements: the results of the views, with the settings and rules that gave them."""

from typing import Any

import msgspec
from msgspec import Struct

from rayqc.storage.location import Location

JUDGEMENTS = "judgements"
_MANIFEST = "judgement.json"
_KEPT = 5


class Judgement(Struct):
    judgement_id: str
    rayqc_version: str
    views: list[str]
    settings: dict[str, Any]
    """The configuration as given, with --preset and --set applied."""
    thresholds: dict[str, dict[str, Any]]
    """Every rule's values, before any per-dataset or per-camera ones."""
    lake_fingerprint: str
    rules_hash: str
    config_file_hash: str

    def path(self, view: str) -> str:
        return f"{_folder(self.judgement_id)}/{view}.parquet"


def _folder(judgement_id: str) -> str:
    return f"{JUDGEMENTS}/judgement={judgement_id}"


def _manifests(lake: Location) -> list[str]:
    return [path for path in lake.list_files(JUDGEMENTS) if path.endswith(f"/{_MANIFEST}")]


def latest_judgement(lake: Location) -> Judgement | None:
    for path in reversed(_manifests(lake)):
        try:
            return msgspec.json.decode(lake.read(path), type=Judgement)
        except msgspec.DecodeError:
            continue
    return None


def save_judgement(lake: Location, judgement: Judgement, contents: dict[str, bytes]) -> None:
    for view, content in contents.items():
        lake.write(judgement.path(view), content)
    # The manifest is written last and deleted first: a judgement without one does not exist.
    lake.write(f"{_folder(judgement.judgement_id)}/{_MANIFEST}", msgspec.json.format(msgspec.json.encode(judgement)))
    for manifest in _manifests(lake)[:-_KEPT]:
        lake.delete(manifest)
        lake.delete_folder(manifest.rpartition("/")[0])
