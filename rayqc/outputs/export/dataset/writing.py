"""Has the pipeline write a planned dataset's files, and adds the metadata."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rayqc.datasets.lerobot.statistics import Statistics, of_histogram
from rayqc.datasets.lerobot.writer import Placement, WrittenEpisode, video_path, write_metadata
from rayqc.datasets.model import BOOKKEEPING_COLUMNS, Feature
from rayqc.datasets.values import mapping
from rayqc.errors import RayqcError
from rayqc.outputs.export.dataset.carried import episode_fields, own_info
from rayqc.outputs.export.dataset.jobs import clip_jobs, row_jobs
from rayqc.outputs.export.dataset.origin import Features
from rayqc.outputs.export.dataset.plan import Plan
from rayqc.outputs.export.dataset.provenance import SOURCE_EPISODES, write_source_episodes
from rayqc.outputs.export.dataset.row_files import WrittenRows
from rayqc.outputs.export.dataset.side_files import carry_files
from rayqc.outputs.export.dataset.statistics import ACTION, pooled, with_stored
from rayqc.outputs.export.dataset.video_files import WrittenClip, WrittenClips
from rayqc.outputs.terminal.text import counted
from rayqc.pipeline.jobs import read_receipt, run_jobs
from rayqc.pipeline.run import Execution
from rayqc.storage.location import Location

_log = logging.getLogger("rayqc")


def write_dataset(plan: Plan, root: Path, execution: Execution) -> int:
    """Returns how many clips had to be encoded again."""
    write_source_episodes(root, plan.pieces, plan.takes, {name: c.source_id for name, c in plan.conversions.items()})
    of_rows, of_clips = list(row_jobs(plan)), list(clip_jobs(plan))
    jobs = [(plan.origins[job.dataset.name].source, job) for job in (*of_rows, *of_clips)]
    receipts = run_jobs(execution, Location(root), SOURCE_EPISODES, jobs)

    rows = [(job.number, each) for job in of_rows for each in read_receipt(receipts.pop(job.key), list[WrittenRows])]
    clips: dict[str, list[WrittenClip]] = defaultdict(list)
    histograms: dict[str, Any] = defaultdict(int)
    for job in of_clips:
        written = read_receipt(receipts.pop(job.key), WrittenClips)
        clips[job.camera.key] += written.clips
        histograms[job.camera.key] += written.histogram
    for (key, lost), count in Counter((key, c.lost) for key, own in clips.items() for c in own if c.lost).items():
        _log.warning("Left out of %s of %s: %s.", counted(count, "clip"), key, lost)

    statistics = _row_statistics(plan, [each for _, each in rows])
    frames = sum(piece.length for piece in plan.pieces)
    for key, camera in plan.first.cameras.items():
        statistics |= {} if camera.is_depth else {key: of_histogram(histograms[key] / frames, frames)}
    info, losing = own_info(plan)
    write_metadata(
        root,
        plan.first.dataset.robot_type,
        plan.first.dataset.fps,
        _features(plan, clips),
        plan.tasks.texts,
        _episodes(plan, root, rows, clips),
        with_stored(statistics, plan.first, is_same_data=plan.keeps_numbers),
        info | {"splits": plan.account.splits},
    )
    carry_files(plan, root, losing)
    return sum(clip.is_encoded_again for own in clips.values() for clip in own)


def _row_statistics(plan: Plan, rows: Sequence[WrittenRows]) -> dict[str, Statistics]:
    summaries = {key: [each.summaries[key] for each in rows] for key in rows[0].summaries}
    if relative := [each.relative_actions for each in rows if each.relative_actions]:
        summaries[ACTION] = relative
    return {key: pooled(each, plan.first.statistics.get(key)) for key, each in summaries.items()}


def _episodes(
    plan: Plan, root: Path, rows: Sequence[tuple[int, WrittenRows]], clips: dict[str, list[WrittenClip]]
) -> list[WrittenEpisode]:
    numbers = {camera: _number_videos(root, camera, written) for camera, written in clips.items()}
    episodes = []
    for piece, (data_file, written), fields in zip(plan.pieces, rows, episode_fields(plan), strict=True):
        own = {camera: clips[camera][piece.episode_index] for camera in clips}
        videos = {key: Placement(numbers[key][clip.file], clip.first_frame) for key, clip in own.items() if clip.file}
        statistics = {key: summary.statistics for key, summary in written.summaries.items()}
        statistics |= {key: clip.statistics for key, clip in own.items() if clip.statistics}
        tasks = plan.tasks.listed_for(plan.takes[piece.key], written.tasks)
        episodes.append(WrittenEpisode(piece.length, tasks, data_file, videos, statistics, fields))
    return episodes


def _number_videos(root: Path, camera: str, clips: Sequence[WrittenClip]) -> dict[str, int]:
    numbers = {file: number for number, file in enumerate(dict.fromkeys(clip.file for clip in clips if clip.file))}
    for file, number in numbers.items():
        target = root / video_path(camera, number)
        if not target.resolve().is_relative_to((root / "videos").resolve()):
            raise RayqcError(f"The camera name {camera!r} would put its videos outside the dataset.")
        target.parent.mkdir(parents=True, exist_ok=True)
        (root / file).rename(target)
    return numbers


def _features(plan: Plan, clips: dict[str, list[WrittenClip]]) -> Features:
    declared = plan.first.features
    features = plan.columns.features | {key: declared[key] for key in BOOKKEEPING_COLUMNS if key in declared}
    for key, feature in plan.columns.features.items():
        # The loader casts to the declared type, so float64 rows that were read as float32 still are.
        dtypes = [origin.features.get(key, {}).get("dtype") for origin in plan.origins.values()]
        if feature.get("dtype") == "float64" and all(dtype == "float32" for dtype in dtypes):
            features[key] = feature | {"dtype": "float32"}
    for key, camera in plan.first.cameras.items():
        features[key] = _camera_feature(camera, declared[key], clips[key][0].feature)
    return {key: features[key] for key in (*declared, *features) if key in features}


def _camera_feature(camera: Feature, declared: dict[str, Any], found: dict[str, Any] | None) -> dict[str, Any]:
    if camera.is_depth:
        return declared
    if found is None:
        return declared | {"shape": [camera.height, camera.width, 3], "names": ["height", "width", "channels"]}
    details = mapping(declared.get("info")) or found["info"]
    return declared | found | {"info": {name: found["info"].get(name, value) for name, value in details.items()}}
