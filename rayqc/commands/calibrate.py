"""`rayqc calibrate`."""

import os
from collections.abc import Sequence

from rayqc.calibration.tuning import Calibration, tune
from rayqc.commands.check import check
from rayqc.commands.sql import open_lake
from rayqc.config import Overrides, Preset
from rayqc.datasets.video.encoding import ENCODINGS
from rayqc.errors import unknown_name
from rayqc.lake.store import DEFAULT_LAKE
from rayqc.pipeline.selection import Selection


def calibrate(
    source: str | os.PathLike[str] | None = None,
    *,
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    config: str | os.PathLike[str] | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
    dataset: str | None = None,
    cameras: str | Sequence[str] | None = None,
    labels: str | os.PathLike[str] | None = None,
    codec: str = "av1",
    trials: int = 2,
    seed: int = 0,
    progress: bool = False,
) -> Calibration:
    """Sweeps the picture thresholds of one dataset, against faults planted `trials` times each or against `labels`.

    A `source` is checked first. Without one, the dataset is the lake's.
    """
    if codec not in ENCODINGS:
        raise unknown_name("codec", codec, ENCODINGS)
    if source is not None:
        audit = check(
            source, lake=lake, config=config, settings=settings, preset=preset, dataset=dataset, progress=progress
        )
        dataset = audit.datasets[0].dataset
    opened = open_lake(lake, config=config, settings=settings, preset=preset, dataset=dataset).of_one_dataset()
    (name,) = opened.datasets
    return tune(
        opened.location,
        name,
        opened.config_of(name),
        Selection.parse(None, cameras),
        labels,
        codec,
        trials,
        seed,
        progress,
    )
