"""`rayqc check`."""

import os
import pathlib
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from functools import partial
from typing import get_args

import msgspec

import rayqc
from rayqc.commands.judge import judge_lake
from rayqc.datasets.model import Source
from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.errors import BadFileError, RayqcError, StorageError, unknown_name
from rayqc.judging.config import Overrides, Preset, load_config
from rayqc.lake.runs import Manifest, write_manifest
from rayqc.lake.store import DEFAULT_LAKE, new_id, open_store
from rayqc.lake.tidy import tidy
from rayqc.outputs.summary import Audit
from rayqc.pipeline.audit import measure_datasets, plan_datasets
from rayqc.pipeline.naming import name_sources, refuse_replacing
from rayqc.pipeline.ray_session import is_in_ray_job
from rayqc.pipeline.run import EngineName, Execution
from rayqc.pipeline.selection import Selection
from rayqc.storage.location import Location
from rayqc.storage.retries import in_rounds

Path = str | os.PathLike[str]


def check(
    *sources: Path,
    lake: Path = DEFAULT_LAKE,
    config: Path | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
    dataset: str | Sequence[str] | None = None,
    episodes: str | Iterable[int] | None = None,
    cameras: str | Sequence[str] | None = None,
    video: bool = True,
    engine: EngineName = "auto",
    address: str | None = None,
    workers: int | None = None,
    shard: str | None = None,
    camera: str | None = None,
    episode: int | None = None,
    state: Path | None = None,
    lengths: str | Sequence[int] | None = None,
    progress: bool = False,
) -> Audit:
    """Measures what the lake lacks of `sources`, judges, and sums up. With `shard` it only measures."""
    configuration = load_config(config, settings, preset)
    _check_engine(engine, address, workers)
    if address is None and engine != "local" and is_in_ray_job():
        address = "auto"
    episodes = episodes if episodes is None or isinstance(episodes, str) else [int(number) for number in episodes]
    selection = Selection.parse(episodes, cameras, shard, video)
    names = [dataset] if isinstance(dataset, str) else dataset or []
    locations = name_sources(sources, names, configuration)
    for location in locations.values():
        if location.holds(Location(lake)):
            raise RayqcError(
                f"The lake {lake} would be inside {location}, which rayqc never writes to. Give another --lake."
            )
    read, errors = _read_sources(
        locations, LooseOptions(camera, episode, pathlib.Path(state) if state else None, lengths)
    )
    selection.check_against([source.dataset for source in read])
    plans = plan_datasets(read, configuration)

    store = open_store(lake, create=True)
    for name, location in locations.items():
        if name not in names and name not in configuration.sources:
            refuse_replacing(store, name, location)
    manifest = Manifest(
        run_id=new_id(),
        rayqc_version=rayqc.__version__,
        sources={source.dataset.name: source.dataset.source for source in read},
        episodes=None if episodes is None else str(episodes),
        cameras=selection.cameras,
        shard=shard,
        has_video=video,
        settings=msgspec.to_builtins(configuration.given),
        started_at=_now(),
    )
    write_manifest(store, manifest)
    try:
        execution = Execution(engine, address, workers, configuration.run.stall_timeout_s, progress)
        measure_datasets(store, plans, configuration, selection, execution, manifest)
        for source in read:
            tidy(store, source.dataset.name)
        manifest.state = "incomplete" if manifest.records_failed else "complete"
    except BaseException:
        manifest.state = "stopped"
        raise
    finally:
        manifest.finished_at = _now()
        # On a full disk, the error that stopped the run is the one to show.
        with suppress(StorageError) if manifest.state == "stopped" else nullcontext():
            write_manifest(store, manifest)

    chosen = {s.dataset.name: None if episodes is None else selection.episodes_of(s.dataset) for s in read}
    audit = Audit(store.url) if shard else judge_lake(store, configuration, chosen)
    if manifest.records_failed:
        causes = "".join(f"\n  {cause}" for cause in manifest.failures)
        errors.append(
            f"{manifest.records_failed:,} records were not measured. Run the same command to try them again.{causes}"
        )
    audit.run, audit.errors = manifest, errors
    return audit


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _check_engine(engine: str, address: str | None, workers: int | None) -> None:
    if engine not in get_args(EngineName):
        raise unknown_name("engine", engine, get_args(EngineName))
    if engine == "local" and address:
        raise RayqcError("--address joins a Ray cluster, which --engine local does not use.")
    if workers is not None and workers < 1:
        raise RayqcError("--workers must be at least 1.")


def _read_sources(locations: dict[str, Location], options: LooseOptions) -> tuple[list[Source], list[str]]:
    """A dataset that cannot be read at all does not keep the others from their audit."""
    read, errors = [], []
    for name, location in locations.items():
        try:
            attempt = partial(read_source, name, location, options)
            read.append(attempt() if location.is_local else in_rounds(attempt))
        except (BadFileError, StorageError) as error:
            errors.append(str(error))
    if not read:
        raise RayqcError("\n".join(errors))
    return read, errors
