"""Makes a judgement, or opens the saved one."""

import logging
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Literal

from msgspec.structs import replace

import rayqc
from rayqc.config import ConfigRequest, Given
from rayqc.datasets.model import names_camera
from rayqc.errors import RayqcError, unknown_name
from rayqc.judging.config import Config, Configs, Ignoring, Threshold, Waiver, configs_of
from rayqc.judging.relations import file_list
from rayqc.judging.reuse import files_of
from rayqc.judging.rulebook import built_in_hash
from rayqc.judging.session import Session
from rayqc.judging.steps import RULE_FINDINGS
from rayqc.lake.configurations import read_configurations, write_configurations
from rayqc.lake.judgements import Judgement, latest_judgement, save_judgement
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.store import new_id
from rayqc.storage.location import Location

SAVED_VIEWS = [
    RULE_FINDINGS,
    "detections",
    "findings",
    "verdicts",
    "datasets",
    "coverage",
    "pairing",
    "batches",
    "episodes",
    "clips",
    "clip_pictures",
    "still_spans",
    "camera_mounts",
    "camera_arm_motion",
    "signal_contract",
    "screening",
    "loader_failures",
    "episode_hashes",
]
_DECIDED_VIEWS = {"detections", "findings", "verdicts", "datasets", "screening"}
"""Those of them that a decision can change."""
_RESULT_VIEWS = {"findings", "verdicts", "datasets", "coverage", "loader_failures"}

Purpose = Literal["query", "report", "review", "export"]

MeasureMore = Callable[[Session], bool]
"""Adds to the lake what a judgement shows to be lacking. If there was any, the lake is judged again."""

_LOST_CONFIGURATION = """/*
summary = "The configuration that the lake keeps for this dataset is no longer valid."
remedy = "Run `rayqc judge` on it, with --config if its file is gone."
needs = "nothing"
*/
select dataset, episode_index, 'unmeasured' as kind, 'medium' as severity from episodes"""

_log = logging.getLogger("rayqc")


@contextmanager
def judging(
    lake: Location, given: Mapping[str, Given], *, saves: bool, measure_more: MeasureMore | None = None
) -> Iterator[tuple[Session, Judgement | None]]:
    """A session with the verdicts of the lake as it is now, and the judgement before it.

    The datasets in `given` take that configuration. All others keep their own.
    """
    while True:
        judgement_id, snapshot, previous = new_id(), Snapshot(lake), latest_judgement(lake)
        givens = _of_each(snapshot, read_configurations(lake) | dict(given))
        asked = {name: each for name, each in given.items() if name in givens}
        configs = _configs(givens, asked)
        is_decided_alike = previous is not None and previous.decision_paths == snapshot.decision_paths
        is_current = previous is not None and is_decided_alike and _staleness(previous, snapshot, givens) is None
        saved = files_of(lake, previous) if previous and is_current else None
        earlier = None if is_current else _reusable(previous, snapshot)
        with Session(snapshot, configs, saved, givens.keys() - asked.keys(), earlier) as session:
            if measure_more and measure_more(session):
                continue
            if not is_current:
                _warn_of_unused_settings(session, asked)
            if saves:
                files = {} if is_current else session.parquets(SAVED_VIEWS)
                write_configurations(lake, asked)
                if files:
                    save_judgement(lake, _judgement_of(session, judgement_id, givens), files)
            yield session, previous
            return


@contextmanager
def reading(lake: Location, request: ConfigRequest, datasets: Sequence[str], purpose: Purpose) -> Iterator[Session]:
    """A session on the saved judgement and the decisions made since.

    If that is stale, an export evaluates afresh, and any other gets a warning.
    """
    whole, judgement = Snapshot(lake), latest_judgement(lake)
    for name in set(datasets) - whole.catalogs.keys():
        raise unknown_name("dataset", name, whole.catalogs)
    shown = Snapshot(lake, *datasets) if datasets else whole
    kept = read_configurations(lake)
    may_be_stale = judgement is not None and request.is_plain and purpose != "export"
    try:
        givens = _of_each(whole, kept | {name: request.for_reading(kept.get(name)) for name in shown.catalogs})
        staleness = _staleness(judgement, whole, givens) if judgement else "there is none"
    except RayqcError as error:
        if not may_be_stale:
            raise
        staleness = str(error).rstrip(".")

    saved = _still_read(judgement, whole, purpose) if judgement else {}
    with ExitStack() as stack:
        if judgement and staleness is None:
            session = Session(shown, configs_of(_of_each(shown, givens)), saved)
        elif judgement and may_be_stale:
            session = Session(shown, _configs(_of_each(shown, kept), ()), saved)
        elif purpose == "export" and len(shown.catalogs) < len(whole.catalogs):
            # Rules that compare datasets must see them all.
            configs = _configs(givens, shown.catalogs)
            bystanders = givens.keys() - shown.catalogs.keys()
            of_all = stack.enter_context(Session(whole, configs, None, bystanders, _reusable(judgement, whole)))
            files = {
                view: file_list(Location(path.parent), [path.name])
                for view, path in of_all.parquets(SAVED_VIEWS).items()
            }
            session = Session(shown, configs, files)
        else:
            session = Session(shown, configs_of(_of_each(shown, givens)), earlier=_reusable(judgement, shown))
        if judgement and staleness and request.is_plain:
            outcome = "Run `rayqc judge`." if may_be_stale else "This export judged again."
            session.warning = f"The saved judgement is stale: {staleness}. {outcome}"
        yield stack.enter_context(session)


def _still_read(judgement: Judgement, snapshot: Snapshot, purpose: Purpose) -> dict[str, str]:
    """The saved views that are not evaluated again. Those of other rules may lack what today's views need of them."""
    files, is_present = files_of(snapshot.lake, judgement), _has_present_rules(judgement)
    if purpose == "review" or judgement.decision_paths != snapshot.decision_paths:
        return {view: files[view] for view in files.keys() - _DECIDED_VIEWS if is_present}
    return {view: files[view] for view in files if is_present or purpose == "query" or view in _RESULT_VIEWS}


def _judgement_of(session: Session, judgement_id: str, givens: dict[str, Given]) -> Judgement:
    values = {config: config.general_values for config in set(session.configs.values())}
    return Judgement(
        judgement_id,
        rayqc.__version__,
        SAVED_VIEWS,
        lake_fingerprint=session.snapshot.fingerprint,
        rules_hash=built_in_hash(),
        configurations=givens,
        thresholds={name: values[config] for name, config in session.configs.items()},
        has_failed_rule=session.has_failed_rule,
        recipes=session.recipes,
        decision_paths=session.snapshot.decision_paths,
    )


def _of_each(snapshot: Snapshot, givens: Mapping[str, Given]) -> dict[str, Given]:
    return {name: givens.get(name) or Given() for name in snapshot.catalogs}


def _configs(givens: Mapping[str, Given], asked_about: Collection[str]) -> Configs:
    """A kept configuration that is no longer valid stops no command on another dataset, and lets no episode pass."""
    with suppress(RayqcError):
        return configs_of(givens)
    configs = configs_of({name: given for name, given in givens.items() if name in asked_about})
    for name in givens.keys() - configs.keys():
        try:
            configs[name] = Config(givens[name])
        except RayqcError:
            configs[name] = Config(Given(rules={"lost-configuration.sql": _LOST_CONFIGURATION}))
    return configs


def _has_present_rules(judgement: Judgement) -> bool:
    return (judgement.rules_hash, judgement.rayqc_version) == (built_in_hash(), rayqc.__version__)


def _outdating(judgement: Judgement, snapshot: Snapshot) -> str | None:
    """Why nothing of it holds, under any configuration."""
    if not _has_present_rules(judgement):
        return "the rules have changed"
    if judgement.lake_fingerprint != snapshot.fingerprint:
        return "the lake's measurements have changed"
    return "a rule failed" if judgement.has_failed_rule else None


def _reusable(judgement: Judgement | None, snapshot: Snapshot) -> Judgement | None:
    return judgement if judgement and _outdating(judgement, snapshot) is None else None


def _staleness(judgement: Judgement, snapshot: Snapshot, givens: Mapping[str, Given]) -> str | None:
    if cause := _outdating(judgement, snapshot):
        return cause
    for name, given in givens.items():
        if judgement.configurations[name] != replace(given, file_name=judgement.configurations[name].file_name):
            return f"the configuration of {name} has changed"
    return None


def _warn_of_unused_settings(session: Session, names: Collection[str]) -> None:
    catalogs = session.snapshot.catalogs
    for name in names:
        if session.configs[name].measuring_hash(name) not in ("", catalogs[name].measured_with):
            _log.warning("%s was measured with other settings than these. `rayqc check` applies them.", name)
    configs = {session.configs[name] for name in names}
    scopes: list[Threshold | Waiver | Ignoring] = []
    for config in configs:
        scopes += [*config.thresholds, *config.waivers, *config.ignored_cameras]
    datasets = {scope.dataset for scope in scopes if scope.dataset}.difference(*(config.sources for config in configs))
    for name in sorted(datasets - set(catalogs)):
        _log.warning("Settings that apply to nothing. %s", unknown_name("dataset", name, catalogs))
    if cameras := {scope.camera for scope in scopes if scope.camera and scope.dataset in (None, *catalogs)}:
        keys = {row["camera"] for row in session.rows("select distinct camera from cameras")}
        for name in sorted(name for name in cameras if not any(names_camera(name, key) for key in keys)):
            known = keys | {key.rpartition(".")[2] for key in keys}
            _log.warning("Settings that apply to nothing. %s", unknown_name("camera", name, known))
