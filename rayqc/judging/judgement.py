"""Makes a judgement, or opens the saved one."""

import logging

import msgspec

import rayqc
from rayqc.errors import RayqcError, unknown_name
from rayqc.judging.config import Config, Given, Threshold, Waiver
from rayqc.judging.session import Session
from rayqc.lake.judgements import Judgement, latest_judgement, save_judgement
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.store import new_id
from rayqc.storage.location import Location

SAVED_VIEWS = [
    "findings",
    "verdicts",
    "datasets",
    "coverage",
    "pairing",
    "episodes",
    "clips",
    "camera_mounts",
    "camera_arm_motion",
    "signal_contract",
]

_log = logging.getLogger("rayqc")


def open_judgement(lake: Location, config: Config, *, saves: bool) -> tuple[Session, Judgement | None]:
    """A session with the verdicts of `config` on the lake as it is now, and the judgement before it."""
    judgement_id = new_id()
    snapshot = Snapshot(lake)
    previous = latest_judgement(lake)
    judgement = Judgement(
        judgement_id,
        rayqc.__version__,
        SAVED_VIEWS,
        msgspec.json.decode(msgspec.json.encode(config.given)),
        config.general_values,
        snapshot.fingerprint,
        config.rulebook.hash,
        config.file_hash,
    )
    if previous and msgspec.structs.replace(previous, judgement_id=judgement_id) == judgement:
        return Session(snapshot, config, previous), previous
    session = Session(snapshot, config)
    _warn_of_unused_names(session)
    if saves:
        save_judgement(lake, judgement, session.parquets(SAVED_VIEWS))
    return session, previous


def _warn_of_unused_names(session: Session) -> None:
    for name, catalog in session.snapshot.catalogs.items():
        if session.config.measuring_hash(name) not in ("", catalog.measured_with):
            _log.warning("%s was measured with other settings than these. `rayqc check` applies them.", name)
    scopes: list[Threshold | Waiver] = [*session.config.thresholds, *session.config.waivers]
    datasets = {scope.dataset for scope in scopes if scope.dataset} - set(session.config.sources)
    for name in sorted(datasets - set(session.snapshot.catalogs)):
        _log.warning("Settings that apply to nothing. %s", unknown_name("dataset", name, session.snapshot.catalogs))
    if cameras := {
        scope.camera for scope in scopes if scope.camera and scope.dataset in (None, *session.snapshot.catalogs)
    }:
        keys = {row["camera"] for row in session.rows("select distinct camera from cameras")}
        for name in sorted(name for name in cameras if not any(f".{key}".endswith(f".{name}") for key in keys)):
            known = keys | {key.rpartition(".")[2] for key in keys}
            _log.warning("Settings that apply to nothing. %s", unknown_name("camera", name, known))


def judged_config(judgement: Judgement) -> Config | None:
    """The configuration that a judgement was made with; None if it names a rule that is gone."""
    try:
        return Config(msgspec.convert(judgement.settings, Given))
    except RayqcError:
        return None


def open_saved(lake: Location, config: Config, dataset: str | None = None) -> tuple[Session, str | None]:
    """A session on the latest judgement, and why that is stale. With --set or --preset, a fresh evaluation."""
    judgement = latest_judgement(lake)
    snapshot = Snapshot(lake)
    fingerprint = snapshot.fingerprint
    if dataset is not None:
        if dataset not in snapshot.catalogs:
            raise unknown_name("dataset", dataset, snapshot.catalogs)
        snapshot = Snapshot(lake, dataset)
    if judgement is None or config.given.overrides or config.given.preset:
        return Session(snapshot, config), None
    judged_with = judged_config(judgement) or config
    reason = None
    if judgement.lake_fingerprint != fingerprint:
        reason = "the lake's measurements have changed"
    elif judgement.rules_hash != judged_with.rulebook.hash:
        reason = "the rules have changed"
    elif config.given.file_name and judgement.config_file_hash != config.file_hash:
        reason = f"{config.given.file_name} is not what it was made with"
    staleness = reason and f"The saved judgement is stale: {reason}. Run `rayqc judge`."
    return Session(snapshot, judged_with, judgement), staleness
