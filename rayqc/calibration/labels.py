"""Intervals whose truth is known: planted ones, or a user's own from a CSV file."""

from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from rayqc.datasets.model import names_camera
from rayqc.errors import RayqcError, unknown_name
from rayqc.storage.spreadsheet import read_records, whole_cell

_CLEAN_WORDS = ("", "none", "clean", "ok")
_VARIANTS = {
    "dark": "dark",
    "underexposure": "dark",
    "bright": "bright",
    "overexposure": "bright",
    "hunting": "hunting",
}


class Label(Struct):
    """With no rule, it only says that the clip was looked at: all of it, or its frames."""

    dataset: str
    episode_index: int
    camera: str
    rule: str | None = None
    variant: str | None = None
    start_frame: int | None = None
    end_frame: int | None = None


def variant_of(kind: str) -> str | None:
    return _VARIANTS.get(kind)


def read_labels(
    path: Path, dataset: str, cameras: list[str], lengths: dict[int, int], rules: Collection[str]
) -> list[Label]:
    """Every camera of an episode that is named counts as looked at, and as clean outside its intervals."""
    labels = []
    for line, record in read_records(path, ["episode_index", "rule"]):
        episode, said = whole_cell(path, line, record, "episode_index"), record["rule"].lower()
        if episode not in lengths:
            raise RayqcError(f"{path}: line {line} names episode {episode}, which {dataset} does not have.")
        labels += [Label(dataset, episode, camera) for camera in cameras]
        rule = "exposure" if said in _VARIANTS else said
        if said in _CLEAN_WORDS:
            continue
        if rule not in rules:
            raise RayqcError(f"{path}: line {line}: {unknown_name('rule', said, [*rules, *_VARIANTS, 'none'])}")
        name = record.get("camera", "")
        named = [key for key in cameras if not name or names_camera(name.lower(), key.lower())]
        if name and len(named) != 1:
            raise RayqcError(f"{path}: line {line}: {unknown_name('camera', name, cameras)}")
        if "start_frame" not in record or "end_frame" not in record:
            raise RayqcError(f"{path} needs the columns start_frame and end_frame.")
        start, end = (whole_cell(path, line, record, column) for column in ("start_frame", "end_frame"))
        if not start < end <= lengths[episode]:
            raise RayqcError(
                f"{path}: line {line} has frames [{start}, {end}), and episode {episode} has {lengths[episode]}."
            )
        variant = variant_of(said) or variant_of(record.get("kind", "").lower())
        labels += [Label(dataset, episode, camera, rule, variant, start, end) for camera in named]
    return labels
