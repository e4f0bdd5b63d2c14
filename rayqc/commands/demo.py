"""`rayqc demo`."""

import json
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from rayqc.calibration.demo.dataset import PREFIX, ROBOT_TYPE, generate
from rayqc.calibration.faults import Fault
from rayqc.calibration.scoring import Match, match
from rayqc.commands.check import check
from rayqc.commands.sql import open_lake
from rayqc.errors import RayqcError
from rayqc.outputs.summary import Audit
from rayqc.pipeline.run import EngineName

NAME = "demo"
LENGTHS = (150, 135, 150, 165, 150, 135, 150, 150, 165, 150, 135, 150)
FAULTS = (
    Fault("black", 1, f"{PREFIX}top", 46, 90),
    Fault("blur", 2, f"{PREFIX}left", 60, 120),
    Fault("freeze", 4, f"{PREFIX}right", 41, 111),
    Fault("overexposure", 5, f"{PREFIX}top", 80, 125),
    Fault("crossed", 6, f"{PREFIX}left", 0, 150, other_camera=f"{PREFIX}right"),
    Fault("lag", 7, f"{PREFIX}left", 0, 150, 9),
    Fault("spike", 9, None, 70, 71, 0.3, "observation.state", 1),
    Fault("duplicate", 10, None, 0, 135, other_episode=0),
)
SIZE = (256, 192)


class Demo(Struct):
    faults: list[Match]
    audit: Audit


def demo(
    folder: str | os.PathLike[str] = "rayqc-demo",
    *,
    lake: str | os.PathLike[str] | None = None,
    engine: EngineName = "auto",
    workers: int | None = None,
    progress: bool = False,
) -> Demo:
    """Renders a small two-armed dataset with planted faults under `folder`, and audits it."""
    root, draft = Path(folder) / NAME, Path(folder) / f".{NAME}.tmp"
    if root.exists() and not _is_earlier_demo(root):
        raise RayqcError(f"{root} exists and is not an earlier demo. Name another folder.")
    if progress:
        print(f"Rendering {len(LENGTHS)} episodes with three cameras into {root}", file=sys.stderr)
    shutil.rmtree(draft, ignore_errors=True)
    generate(draft, LENGTHS, FAULTS, size=SIZE)
    shutil.rmtree(root, ignore_errors=True)
    draft.rename(root)

    lake = lake or Path(folder) / "lake"
    # A rayqc.toml in the working folder is about other datasets.
    audit = check(root, lake=lake, config=os.devnull, engine=engine, workers=workers, progress=progress)
    findings = open_lake(lake, config=os.devnull, dataset=NAME).sql("from findings").to_pylist()
    return Demo([match(fault, findings) for fault in FAULTS], audit)


def _is_earlier_demo(root: Path) -> bool:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return json.loads((root / "meta/info.json").read_bytes())["robot_type"] == ROBOT_TYPE
    return False
