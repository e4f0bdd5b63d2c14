"""`rayqc check`."""

import os
import pathlib
from collections.abc import Callable, Iterable, Sequence

import msgspec

import rayqc
from rayqc.config import ConfigRequest, Overrides, Preset
from rayqc.datasets.sources import LooseOptions
from rayqc.errors import RayqcError
from rayqc.judging.config import Config, configs_of
from rayqc.lake.configurations import read_configurations
from rayqc.lake.runs import Manifest
from rayqc.lake.store import DEFAULT_LAKE, new_id, open_store
from rayqc.outputs.groups import check_grouping
from rayqc.outputs.summary import Audit, judge_lake
from rayqc.pipeline.audit import Plan, describe_failures, measure_datasets, now, plan_datasets, read_sources
from rayqc.pipeline.naming import name_sources
from rayqc.pipeline.run import EngineName, choose_execution
from rayqc.pipeline.screening import Screening
from rayqc.pipeline.selection import Selection
from rayqc.storage.location import Location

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
    quick: bool = False,
    engine: EngineName = "auto",
    address: str | None = None,
    workers: int | None = None,
    shard: str | None = None,
    camera: str | None = None,
    episode: int | None = None,
    state: Path | None = None,
    lengths: str | Sequence[int] | None = None,
    by: str | None = None,
    progress: bool = False,
    on_planned: Callable[[Plan], None] = lambda plan: None,
) -> Audit:
    """Measures what the lake lacks of `sources`, judges, and sums up. With `shard` it only measures.

    `quick` screens the video by packet sizes and samples, and decodes only the clips that are suspect.
    """
    if quick and not video:
        raise RayqcError("--quick screens the video, which --no-video leaves out. Give one of them.")
    request, execution = ConfigRequest(config, settings, preset), choose_execution(engine, address, workers, progress)
    asked, store = Config(request.given), Location(lake)
    episodes = episodes if episodes is None or isinstance(episodes, str) else [int(number) for number in episodes]
    selection = Selection.parse(episodes, cameras, shard, video)
    names = [dataset] if isinstance(dataset, str) else dataset or []
    locations = name_sources(sources, names, asked, store)
    options = LooseOptions(camera, episode, pathlib.Path(state) if state else None, lengths)
    read, errors = read_sources(store, locations, options)
    selection.check_against([source.dataset for source in read])
    if by:
        check_grouping(by, (field.name for s in read for episode in s.dataset.episodes for field in episode.fields))
    own = read_configurations(store)
    givens = {s.dataset.name: request.for_judging(s.dataset.name, own.get(s.dataset.name)) for s in read}
    configs = configs_of(givens)
    plans = plan_datasets(read, configs)
    for plan in plans:
        on_planned(plan)

    manifest = Manifest(
        run_id=new_id(),
        rayqc_version=rayqc.__version__,
        sources={source.dataset.name: source.dataset.source for source in read},
        episodes=None if episodes is None else str(episodes),
        cameras=selection.cameras,
        shard=shard,
        has_video=video,
        settings=msgspec.to_builtins(request.given),
        started_at=now(),
        is_quick=quick,
    )
    execution.stall_timeout_s = max(each.run.stall_timeout_s for each in configs.values())
    errors += measure_datasets(open_store(lake, create=True), plans, configs, selection, execution, manifest)
    measure_more = None
    if quick:
        screening = Screening(store, plans, configs, selection, execution, manifest)
        screening.decode_suspects()
        measure_more = screening.decode_more
    chosen = {s.dataset.name: None if episodes is None else selection.episodes_of(s.dataset) for s in read}
    audit = Audit(store.url) if shard else judge_lake(store, givens, chosen, by=by, measure_more=measure_more)
    audit.run, audit.errors = manifest, errors + describe_failures(store, manifest)
    return audit
