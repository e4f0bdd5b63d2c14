"""`rayqc export`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

from rayqc.commands.sql import open_lake
from rayqc.config import Overrides, Preset
from rayqc.errors import RayqcError, unknown_name
from rayqc.lake.store import DEFAULT_LAKE
from rayqc.outputs.export.dataset.options import Options
from rayqc.outputs.export.products import Export, export_dataset, write_product
from rayqc.pipeline.run import EngineName, choose_execution
from rayqc.storage.location import is_url

What = Literal["episodes", "verdicts", "findings", "metrics", "summary", "mask", "dataset"]

_USUAL_NAMES = {
    "verdicts": "verdicts.csv",
    "findings": "findings.csv",
    "metrics": "frame_metrics.parquet",
    "summary": "quality_summary.json",
    "mask": "frame_mask.parquet",
}


def export(
    what: What,
    output: str | os.PathLike[str] | None = None,
    *,
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    config: str | os.PathLike[str] | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
    dataset: str | Sequence[str] | None = None,
    strict: bool = False,
    decisions: str | os.PathLike[str] | None = None,
    whole: bool = False,
    salvage: bool = False,
    trim_idle: bool = False,
    validation: float | None = None,
    repair: str | Sequence[str] = (),
    engine: EngineName = "auto",
    address: str | None = None,
    workers: int | None = None,
) -> Export:
    """Writes one product of the lake. Usable episodes are kept (`strict`: not WARN), unless `decisions` differ.

    A `dataset` has their flagged stretches cut out. The options from `whole` to `repair` apply only to it.
    """
    if what not in get_args(What):
        raise unknown_name("export", what, get_args(What))
    if what == "dataset" and not output:
        raise RayqcError("Name a new folder for the dataset with --output.")
    if output and is_url(str(output)):
        raise RayqcError(f"{output} is a URL. Export to a local or mounted path, and copy it from there.")
    options = Options(whole, salvage, trim_idle, validation, (repair,) if isinstance(repair, str) else tuple(repair))
    if what != "dataset" and options != Options():
        raise RayqcError("--whole, --salvage, --trim-idle, --validation and --repair only apply to `export dataset`.")
    opened = open_lake(lake, config=config, settings=settings, preset=preset, dataset=dataset)
    if what in ("episodes", "metrics"):
        opened = opened.of_one_dataset()
    path = Path(name) if (name := output or _USUAL_NAMES.get(what)) else None
    decided = Path(decisions) if decisions else None
    if path:
        opened.refuse_to_overwrite_data(path)
        if decided and decided.resolve() == path.resolve():
            raise RayqcError(f"{path} holds the decisions. Name another output.")
    execution = choose_execution(engine, address, workers)
    if path and what == "dataset":
        return export_dataset(opened.of_named_datasets(), path, decided, strict, options, execution)
    return write_product(opened, what, path, decided, strict)
