"""`rayqc check --watch`."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from rayqc.calibration.demo.dataset import generate
from rayqc.commands.check import check
from rayqc.commands.sql import sql
from rayqc.config import ConfigRequest, Overrides, Preset
from rayqc.datasets.sources import identity
from rayqc.errors import RayqcError
from rayqc.judging.config import Config
from rayqc.lake.store import DEFAULT_LAKE
from rayqc.outputs.summary import DatasetSummary, Verdict
from rayqc.pipeline.growth import Growth
from rayqc.pipeline.recording import Recording
from rayqc.storage.location import Location

_POLL_S = 0.1
# What a file that is replaced or still awaited looks like.
_FILE_RULES = {"frames-missing", "file-unreadable", "video-shifted", "video-window", "not-measured"}
_AWAITED_RULES = {"file-absent", "metadata-unreadable"}


class Take(Struct):
    dataset: str
    episode_index: int
    status: str
    recommendation: str
    reasons: list[str]
    camera: str | None
    message: str | None
    earlier_status: str | None
    """If it was told before. Later takes can change a verdict, since they move the norms."""


def watch(
    source: str | os.PathLike[str],
    *,
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    config: str | os.PathLike[str] | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
    dataset: str | None = None,
    workers: int = 1,
) -> Iterator[Take]:
    """Audits a local dataset each time that its recorder saves a take, and yields the verdicts that are new.

    It never ends by itself. `source` need not exist yet.
    """
    Config(ConfigRequest(config, settings, preset).given)
    recording, growth = Recording(Location(source)), Growth(Location(lake))
    audit = partial(check, source, lake=lake, config=config, settings=settings, preset=preset, dataset=dataset)
    told, is_awaiting, audited = _last_statuses(lake, recording.root), False, None
    if not recording.saved_takes():
        _warm_up()
    while True:
        time.sleep(_POLL_S)
        if not (saved := recording.saved_takes()):
            if saved == 0:
                # It is being recorded anew.
                growth, told = Growth(Location(lake)), {}
            continue
        if (marks := recording.marks(with_videos=is_awaiting)) == audited:
            continue
        videos = recording.marks(with_videos=True)
        try:
            result = audit(engine="local", workers=workers, on_planned=growth.carry_over)
        except RayqcError:
            if recording.marks(with_videos=True) == videos and recording.saved_takes() == saved:
                raise
            continue
        for error in result.errors:
            logging.getLogger("rayqc").warning(error)
        (summary,), is_disturbed = result.datasets, recording.marks(with_videos=True) != videos
        ready = [each for each in summary.verdicts if not _is_unsettled(each, recording, is_disturbed)]
        is_awaiting = len(ready) < len(summary.verdicts)
        audited = videos if is_awaiting else {path: stamp for path, stamp in marks.items() if path.startswith("meta/")}
        for verdict in ready:
            if (earlier := told.get(verdict.episode_index)) != verdict.status:
                told[verdict.episode_index] = verdict.status
                yield _take(summary, verdict, earlier)


def _warm_up() -> None:
    """Loads or compiles the kernels before the first take waits for them."""
    with TemporaryDirectory(prefix="rayqc-") as folder:
        take = generate(Path(folder, "take"), [40], cameras=["left"], size=(160, 120))
        check(take, lake=Path(folder, "lake"), config=os.devnull, engine="local", workers=1, shard="0/1")


def _last_statuses(lake: str | os.PathLike[str], root: Location) -> dict[int, str]:
    source = identity(root.url)
    with suppress(RayqcError):
        rows = sql("select episode_index, status, source from verdicts join datasets using (dataset)", lake=lake)
        return {row["episode_index"]: row["status"] for row in rows.to_pylist() if identity(row["source"]) == source}
    return {}


def _is_unsettled(verdict: Verdict, recording: Recording, is_disturbed: bool) -> bool:
    if is_disturbed and (_FILE_RULES | _AWAITED_RULES).intersection(verdict.reasons):
        return True
    return bool(_AWAITED_RULES.intersection(verdict.reasons)) and recording.has_frames_to_encode(verdict.episode_index)


def _take(summary: DatasetSummary, verdict: Verdict, earlier: str | None) -> Take:
    return Take(
        summary.dataset, verdict.episode_index, verdict.status, verdict.recommendation, verdict.reasons,
        verdict.camera, verdict.message, earlier,
    )  # fmt: skip
