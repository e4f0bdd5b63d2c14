"""Tunes a dataset's picture thresholds, on faults planted in its own footage or on its labels."""

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import tomli_w
from msgspec import Struct

import rayqc
from rayqc.calibration.labels import Label, read_labels, variant_of
from rayqc.calibration.sweep import KNOBS, Sweep, sweep
from rayqc.calibration.trials import STRETCH_S, Plan, Trial, plan_trials, write_trials
from rayqc.config import Given
from rayqc.datasets.model import Source
from rayqc.datasets.sources import LooseOptions
from rayqc.datasets.video.encoding import ENCODINGS
from rayqc.errors import RayqcError
from rayqc.judging.config import Config
from rayqc.judging.session import Session
from rayqc.lake.folders import CALIBRATION
from rayqc.lake.runs import Manifest
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.sources import audited_source
from rayqc.lake.store import new_id, open_store, partition
from rayqc.pipeline.audit import describe_failures, measure_datasets, now, plan_datasets, read_sources
from rayqc.pipeline.run import Execution
from rayqc.pipeline.selection import Selection
from rayqc.storage.location import Location


class Calibration(Struct):
    dataset: str
    method: str
    sweeps: list[Sweep]
    toml: str
    """The recommended thresholds, ready for --config."""


_PLANS = [
    Plan("black", 0.02),
    Plan("blur", 2.5),
    Plan("underexposure"),
    Plan("overexposure"),
    Plan("hunting"),
    Plan("freeze"),
    Plan(None),
]


_CLIPS_SAMPLED = 24


def tune(
    lake: Location,
    name: str,
    config: Config,
    selection: Selection,
    labels: str | os.PathLike[str] | None,
    codec: str,
    trials: int,
    seed: int,
    progress: bool,
) -> Calibration:
    with Session(Snapshot(lake, name), {name: config}) as session:
        keys = [
            row["camera"]
            for row in session.rows(
                "select distinct camera from clips where state = 'measured' and not is_depth order by 1"
            )
        ]
        selection.check_cameras(keys)
        keys = selection.among(keys)
        if not keys:
            raise RayqcError(
                f"{name} has no measured colour camera to calibrate. Run `rayqc check` on it, with its videos."
            )
        current = _current_values(session, name, keys)
        dismissed = [Label(**row) for row in session.rows(_DISMISSED, [keys])]
        if labels is not None:
            lengths = {
                row["episode_index"]: row["length"] or 0
                for row in session.rows("select episode_index, length from episodes")
            }
            known = read_labels(Path(labels), name, keys, lengths, config.rulebook.rules)
            method, sweeps = f"the labels of {Path(labels).name}", list(sweep(session, known + dismissed, current))
        else:
            method = f"faults planted {trials} times each before a{'n' if codec[0] in 'af' else ''} {codec} encode"
            source = audited_source(lake, name)
            sweeps = _sweep_planted(source, session, keys, dismissed, current, codec, trials, seed, progress)
        method += f", and {len(dismissed)} dismissed in review" if dismissed else ""
    if not sweeps:
        raise RayqcError("No label is of a black, exposure, blur or freeze fault with clean frames beside it.")
    result = Calibration(name, method, sweeps, _to_toml(name, sweeps, config.preset))
    lake.write(f"{partition(CALIBRATION, dataset=name)}/calibration.json", msgspec.json.encode(result))
    return result


def _current_values(session: Session, dataset: str, cameras: list[str]) -> dict[tuple[str, str], float]:
    columns = ", ".join(f'"{knob.rule}".{knob.name}($1, $2) as "{knob.setting}"' for knob in KNOBS)
    return {
        (camera, setting): value
        for camera in cameras
        for setting, value in session.rows(f"select {columns}", [dataset, camera])[0].items()
    }


def _sweep_planted(
    source: Source,
    session: Session,
    cameras: list[str],
    dismissed: list[Label],
    current: dict[tuple[str, str], float],
    codec: str,
    trials: int,
    seed: int,
    progress: bool,
) -> list[Sweep]:
    sweeps = []
    for place, camera in enumerate(cameras):
        if progress:
            print(f"Planting faults in {camera}", file=sys.stderr)
        activity = {row["episode_index"]: np.array(row["mad"]) for row in session.rows(_SOUND_CLIPS, [camera, seed])}
        clips = [clip for clip in source.dataset.clips if clip.camera == camera and clip.episode_index in activity]
        if not clips:
            raise RayqcError(
                f"{camera} has no whole episode of 2 s or more without a picture fault to plant faults in."
            )
        planned = plan_trials(clips, _PLANS * trials, activity, np.random.default_rng([seed, place]))
        planned += _as_controls(source, [label for label in dismissed if label.camera == camera][:_CLIPS_SAMPLED])
        name = source.dataset.name
        known = [Label(name, number, camera) for number in range(len(planned))]
        known += [
            Label(name, f.episode_index, camera, f.rule, variant_of(f.kind), f.start_frame, f.end_frame)
            for *_, f in planned
            if f
        ]
        with tempfile.TemporaryDirectory(prefix="rayqc-") as folder:
            write_trials(source, planned, ENCODINGS[codec], Path(folder, "trials"))
            sweeps += _sweep_trials(source, session.configs[name], Path(folder), known, current)
    return sweeps


def _as_controls(source: Source, dismissed: list[Label]) -> list[Trial]:
    """A finding that a person dismissed is footage that no threshold should flag."""
    clips = {(clip.episode_index, clip.camera): clip for clip in source.dataset.clips}
    trials = []
    for label in dismissed:
        clip, start = clips[label.episode_index, label.camera], label.start_frame or 0
        trials.append(Trial(clip, start, min(label.end_frame or 0, start + round(STRETCH_S * clip.fps)), None))
    return trials


def _sweep_trials(
    source: Source, config: Config, folder: Path, labels: list[Label], current: dict[tuple[str, str], float]
) -> list[Sweep]:
    name = source.dataset.name
    # The trials have one camera, so an arm's camera may not be among them.
    arms = {
        arm: {**msgspec.to_builtins(stated), "camera": None} for arm, stated in config.section("arms", name).items()
    }
    measuring = {key: msgspec.to_builtins(config.section(key, name)) for key in ("measure", "signals")} | {"arms": arms}
    lake, measuring_configs = open_store(folder / "lake", create=True), {name: Config(Given(overrides=measuring))}
    trials, _ = read_sources(lake, {name: Location(folder / "trials")}, LooseOptions())
    manifest = Manifest(new_id(), rayqc.__version__, {name: source.dataset.source}, None, None, None, True, {}, now())
    plans = plan_datasets(trials, measuring_configs)
    measure_datasets(lake, plans, measuring_configs, Selection(), Execution("local"), manifest)
    for error in describe_failures(lake, manifest):
        raise RayqcError(error)
    with Session(Snapshot(lake), {name: config}) as session:
        return list(sweep(session, labels, current))


def _to_toml(dataset: str, sweeps: Sequence[Sweep], preset: str) -> str:
    cameras: dict[str, Any] = {}
    for found in sweeps:
        rule, name = found.setting.split(".")
        cameras.setdefault(found.camera, {}).setdefault(rule, {})[name] = found.recommended
    return tomli_w.dumps(
        ({} if preset == "default" else {"preset": preset}) | {"datasets": {dataset: {"cameras": cameras}}}
    )


_DISMISSED = """
    select dataset, episode_index, camera, start_frame, end_frame
    from decisions
    semi join (from clips where covered_rows = length) using (dataset, episode_index, camera)
    where subject = 'finding' and value = 'dismiss' and holds and camera in ?
        and rule in ('black', 'exposure', 'blur', 'freeze')
    order by revision desc, episode_index, start_frame
"""

_SOUND_CLIPS = f"""
    with spoilt as (
        from rule_black union all by name from rule_covered union all by name from rule_interleaved
        union all by name from rule_low_frame_rate
    ),
    sampled as (
        select clip_id from clips
        anti join spoilt using (dataset, episode_index, camera)
        where camera = $1 and covered_rows = length and length >= 2 * fps
        order by hash(episode_index, $2::bigint)
        limit {_CLIPS_SAMPLED}
    )
    select episode_index, list(coalesce(mad, 0) order by frame_index) as mad
    from picture_frames
    semi join sampled using (clip_id)
    group by episode_index
"""
