"""`rayqc inject`."""

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from rayqc.calibration.faults import KINDS, Fault
from rayqc.calibration.injection import Injector
from rayqc.calibration.placing import Request, place
from rayqc.config import ConfigRequest
from rayqc.datasets.model import LOOSE
from rayqc.datasets.paths import VIDEO_SUFFIXES
from rayqc.datasets.signals.resolve import resolve
from rayqc.datasets.sources import LooseOptions, default_name, find_source, read_source
from rayqc.datasets.video.encoding import ENCODINGS
from rayqc.errors import RayqcError, unknown_name
from rayqc.judging.config import Config
from rayqc.pipeline.selection import Selection
from rayqc.storage.folders import appearing, refuse_existing, refuse_inside
from rayqc.storage.spreadsheet import as_text

CLEAN = "none"


def truth_path(output: str | os.PathLike[str]) -> Path:
    return Path(output).with_name(f"{Path(output).name}.faults.csv")


def inject(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str],
    fault: str,
    *,
    episodes: str | Iterable[int] | None = None,
    cameras: str | Sequence[str] | None = None,
    start: int | None = None,
    end: int | None = None,
    strength: float | None = None,
    dimension: str | None = None,
    codec: str = "ffv1",
    seed: int = 0,
    config: str | os.PathLike[str] | None = None,
) -> list[Fault]:
    """Copies a video or dataset with a fault in each of `episodes`, or in the last. `none` is the clean control."""
    for what, name, known in (("fault", fault, (*KINDS, CLEAN)), ("codec", codec, ENCODINGS)):
        if name not in known:
            raise unknown_name(what, name, known)
    if strength is not None and not abs(strength) <= 1000:
        raise RayqcError("--strength must be a number from -1000 to 1000.")
    location, target = find_source(source), Path(output)
    refuse_inside(target, [location])
    refuse_existing(truth_path(target))
    read = read_source(default_name(location), location, LooseOptions())
    dataset, is_lone_video = read.dataset, location.file_info() is not None
    if is_lone_video and target.suffix.lower() not in VIDEO_SUFFIXES:
        raise RayqcError(f"A video is copied to a video. End {target} in .mkv or .mp4.")
    if fault != CLEAN and KINDS[fault].target in ("file", "listing") and dataset.version == LOOSE:
        raise RayqcError(f"'{fault}' is planted only in a LeRobot dataset.")
    if not dataset.episodes:
        raise RayqcError(f"{location} has no episodes.")

    selection = Selection.parse([dataset.episodes[-1].episode_index] if episodes is None else episodes, cameras)
    selection.check_against([dataset])
    configuration = Config(ConfigRequest(config).given)
    contract = resolve(
        read, configuration.section("signals", dataset.name), configuration.section("arms", dataset.name)
    )
    in_depth = fault == "lossy-depth"
    filmed = {camera.key for camera in dataset.cameras if camera.dtype == "video" and camera.is_depth == in_depth}
    present = filmed & {clip.camera for clip in dataset.clips if clip.is_present}
    keys, numbers = [key for key in selection.cameras_of(dataset) if key in present], selection.episodes_of(dataset)
    request = Request(fault, start, end, strength, dimension)
    chosen = [episode for episode in dataset.episodes if episode.episode_index in numbers and fault != CLEAN]
    faults = [each for episode in chosen for each in place(request, dataset, contract, episode, keys, seed)]

    with appearing(target) as draft:
        injector = Injector(read, faults, ENCODINGS[codec])
        injector.write_video(draft) if is_lone_video else injector.write_dataset(draft, contract)
    _write_truth(truth_path(target), faults, [episode.episode_index for episode in dataset.episodes])
    return faults


def _write_truth(path: Path, faults: Sequence[Fault], episodes: Sequence[int]) -> None:
    """In the form that `rayqc calibrate --labels` reads, with a row for each clean episode too."""
    faulty = {fault.episode_index for fault in faults}
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["rule", *Fault.__struct_fields__])
        writer.writeheader()
        for fault in faults:
            writer.writerow(
                {key: as_text(value) for key, value in msgspec.structs.asdict(fault).items()} | {"rule": fault.rule}
            )
        writer.writerows({"episode_index": number, "rule": CLEAN} for number in episodes if number not in faulty)
