"""Trials: short stretches of a dataset's own footage, each with one planted fault or none, as a dataset to audit."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.parquet as pq

from rayqc.calibration.faults import ONE_ROW_KINDS, Fault
from rayqc.calibration.planting import planted_pictures
from rayqc.datasets.lerobot import v2
from rayqc.datasets.model import Clip, Source
from rayqc.datasets.rows import read_episodes
from rayqc.datasets.video.clips import as_picture, read_clip
from rayqc.datasets.video.encoding import Encoding, Picture, encode
from rayqc.machine import usable_cores

STRETCH_S = 6
FAULT_S = (1.0, 3.0)


class Trial(NamedTuple):
    clip: Clip
    start: int
    end: int
    fault: Fault | None
    """Its frames count from the stretch's start, and its episode is the trial's number."""


class Plan(NamedTuple):
    kind: str | None
    strength: float | None = None


def plan_trials(
    clips: Sequence[Clip], plans: Sequence[Plan], activity: dict[int, np.ndarray], random: np.random.Generator
) -> list[Trial]:
    """One trial for each plan. `activity` is each episode's picture change by frame: a freeze needs motion to show."""
    trials = []
    for number, plan in enumerate(plans):
        clip = clips[int(random.integers(len(clips)))]
        length = clip.length or 0
        frames = min(length, round(STRETCH_S * clip.fps))
        duration = max(1, min(round(random.uniform(*FAULT_S) * clip.fps), frames // 2))
        duration = 1 if plan.kind in ONE_ROW_KINDS else duration
        starts = np.arange(min(2, length - duration), max(length - duration - 1, min(2, length - duration) + 1))
        if plan.kind == "freeze":
            totals = np.r_[0, np.cumsum(activity[clip.episode_index])]
            moved = totals[starts + duration] - totals[starts]
            starts = starts[moved >= np.median(moved)]
        fault_start = int(random.choice(starts))
        start = int(np.clip(fault_start - random.uniform(0.2, 0.8) * (frames - duration), 0, length - frames))
        first = fault_start - start
        fault = Fault(plan.kind, number, clip.camera, first, first + duration, plan.strength) if plan.kind else None
        if fault and plan.kind == "leftover":
            fault.other_episode = -1
        trials.append(Trial(clip, start, start + frames, fault))
    return trials


def write_trials(source: Source, trials: Sequence[Trial], encoding: Encoding, root: Path) -> None:
    """As v2.1, where each episode is its own file. It has what picture rules need, and no more."""
    dataset, camera = source.dataset, trials[0].clip.camera
    rows = dict(read_episodes(source, {trial.clip.episode_index for trial in trials}))

    def write(number: int) -> None:
        clip, start, end, fault = trials[number]
        place = {"episode_chunk": 0, "episode_index": number, "video_key": camera}
        video, data = root / v2.VIDEO_PATH.format(**place), root / v2.DATA_PATH.format(**place)
        for path in (video, data):
            path.parent.mkdir(parents=True, exist_ok=True)

        def film(episode: int, _: str) -> Iterator[Picture]:
            """The frame half a clip away stands in for another take."""
            away = (start + (fault.start_frame if fault else 0) + (clip.length or 0) // 2) % (clip.length or 1)
            return map(as_picture, read_clip(source, clip, *((start, end) if episode == number else (away, away + 1))))

        encode(planted_pictures(film, number, camera, [fault] if fault else []), clip.fps, encoding, video)
        if table := rows.get(clip.episode_index):
            kept = [feature.key for feature in dataset.features if feature.key in table.column_names]
            pq.write_table(
                table.select([key for key in kept if key != "episode_index"]).slice(start, end - start), data
            )

    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(write, range(len(trials))))
    features = {
        feature.key: {
            "dtype": "video" if feature.is_camera else feature.dtype,
            "shape": feature.shape,
            "names": feature.names,
        }
        for feature in dataset.features
        if feature.key == camera or not feature.is_camera
    }
    (root / "meta").mkdir()
    info = {"codebase_version": "v2.1", "fps": trials[0].clip.fps, "chunks_size": len(trials), "features": features}
    (root / "meta/info.json").write_text(json.dumps(info))
    lines = (
        json.dumps({"episode_index": number, "length": trial.end - trial.start}) for number, trial in enumerate(trials)
    )
    (root / v2.EPISODES).write_text("\n".join(lines))
    if "meta/modality.json" in source.files:
        (root / "meta/modality.json").write_bytes(source.root.read("meta/modality.json"))
