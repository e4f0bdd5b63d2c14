"""Reads a LeRobot dataset of any version."""

import re
from typing import Any

from rayqc.datasets.files import is_lfs_pointer
from rayqc.datasets.lerobot import v2, v3
from rayqc.datasets.lerobot.features import INFO, parse_statistics, read_features, read_slices
from rayqc.datasets.lerobot.layout import Layout
from rayqc.datasets.lerobot.metadata import Metadata
from rayqc.datasets.lerobot.statistics import relative_chunk_size
from rayqc.datasets.model import Dataset, Feature, Source
from rayqc.datasets.paths import VIDEO_SUFFIXES, belongs_to
from rayqc.datasets.values import real, text, whole
from rayqc.errors import BadFileError
from rayqc.storage.limits import MAX_FPS, MIN_FPS
from rayqc.storage.listing import is_hidden
from rayqc.storage.location import Location

STATISTICS = "meta/stats.json"
SCORES = "scores"
ANNOTATIONS = "meta/tasks_annotated.parquet"


def read_lerobot(name: str, root: Location) -> Source:
    metadata = Metadata(root, {})
    _add_files(metadata, "meta")
    info = metadata.json(INFO) if INFO in metadata.files else {}
    if not info:
        cause = metadata.problems[-1].detail if metadata.is_damaged(INFO) else "it is empty"
        raise BadFileError(f"{root}/{INFO} cannot be read: {cause}.")
    if str(info.get("storage_format")).lower() == "lance":
        raise BadFileError(f"{root} is stored in Lance format, which is not supported. Audit its Parquet and MP4 form.")

    features = read_features(info, metadata)
    dataset = Dataset(
        name=name,
        source=root.url,
        version=_version(info, metadata),
        fps=_fps(info, features, metadata),
        robot_type=text(info.get("robot_type")),
        total_episodes=whole(info.get("total_episodes")),
        total_frames=whole(info.get("total_frames")),
        total_tasks=whole(info.get("total_tasks")),
        total_videos=whole(info.get("total_videos")),
        features=features,
        slices=read_slices(metadata),
        problems=metadata.problems,
    )
    reader = v3 if dataset.version == "v3.0" else v2
    _note_malformed_keys(info, dataset, metadata)
    templates = (
        text(info.get("data_path")) or reader.DATA_PATH,
        text(info.get("video_path")) or reader.VIDEO_PATH,
    )
    folders = {match[1] for template in templates if (match := re.match(r"(?:\./)?(\w[\w-]*)/", template))}
    for folder in sorted((folders | {"data", "videos"}) - {"meta"}):
        _add_files(metadata, folder)
    _add_misplaced_videos(metadata, dataset)

    layout = Layout(dataset, *templates, metadata)
    if reader is v3:
        statistics_files = v3.read_v3(dataset, info, metadata, layout)
    else:
        v2.read_v2(dataset, info, metadata, layout)
        statistics_files = [path for path in [v2.EPISODE_STATISTICS] if path in metadata.files]
    layout.note_complaints()

    if STATISTICS in metadata.files:
        stored = metadata.json(STATISTICS)
        if relative_chunk_size(stored, dataset):
            # They describe each action less its state, which no column holds.
            del stored["action"]
        dataset.statistics = parse_statistics(stored)
    if ANNOTATIONS in metadata.files and (table := metadata.parquet(ANNOTATIONS, "episode_index".__eq__)) is not None:
        numbers = table.column(0).to_pylist() if table.num_columns else range(table.num_rows)
        dataset.annotated_episodes = [whole(number) for number in numbers]
    # Only now, so that none is taken for a data file.
    scores = {path: info for path, info in root.list_files(SCORES, depth=1).items() if path.endswith(".parquet")}
    files = metadata.files | scores
    return Source(dataset, root, files, layout.data.candidates.paths, statistics_files, list(scores))


def _add_files(metadata: Metadata, folder: str) -> None:
    for path, info in metadata.root.list_files(folder, with_hidden=True).items():
        if is_hidden(path):
            if re.fullmatch(r"(data|meta/episodes)/[^/]+/[^/]+\.parquet", path):
                metadata.note("hidden-file", path, "it is hidden, as the ._ files of macOS are, and is no table")
        elif not is_lfs_pointer(metadata.root, path, info):
            metadata.files[path] = info


def _add_misplaced_videos(metadata: Metadata, dataset: Dataset) -> None:
    """Looks through the other folders, such as video/, if the usual ones hold no video at all."""
    cameras = [camera.key for camera in dataset.cameras if camera.dtype == "video"]
    if not cameras or any(path.lower().endswith(VIDEO_SUFFIXES) for path in metadata.files):
        return
    root = metadata.root
    for path, info in root.list_files().items():
        is_video = path.lower().endswith(VIDEO_SUFFIXES) and any(belongs_to(path, camera) for camera in cameras)
        if is_video and not is_lfs_pointer(root, path, info):
            metadata.files[path] = info


def _version(info: dict[str, Any], metadata: Metadata) -> str:
    declared = "v" + str(info.get("codebase_version")).strip().lower().removeprefix("v")
    has_v3_table, has_v2_table = bool(v3.episode_files(metadata)), v2.EPISODES in metadata.files
    if declared == "v3.0" and (has_v3_table or not has_v2_table):
        return declared
    if declared in ("v2.0", "v2.1") and (has_v2_table or not has_v3_table):
        return declared
    if not has_v3_table and not has_v2_table:
        raise BadFileError(
            f"{metadata.root}/{INFO} has codebase_version {info.get('codebase_version')!r}; "
            "v2.0, v2.1 and v3.0 are supported."
        )
    found = "v3.0" if has_v3_table else "v2.1"
    metadata.note(
        "version",
        INFO,
        f"codebase_version is {text(info.get('codebase_version'))}, but the layout is {found}",
    )
    return found


def _fps(info: dict[str, Any], features: list[Feature], metadata: Metadata) -> float:
    for fps in (real(info.get("fps")), *(feature.fps for feature in features)):
        if fps is not None and MIN_FPS <= fps <= MAX_FPS:
            if fps != info.get("fps"):
                metadata.note("key", INFO, f"fps is {info.get('fps')!r}; expected a number such as {fps:g}")
            return fps
    raise BadFileError(
        f"{metadata.root}/{INFO} has fps {info.get('fps')!r}; expected a number from {MIN_FPS} to {MAX_FPS:,}."
    )


def _note_malformed_keys(info: dict[str, Any], dataset: Dataset, metadata: Metadata) -> None:
    expected: dict[str, type] = {"features": dict, "total_episodes": int, "total_frames": int}
    if dataset.version == "v3.0":
        expected["total_tasks"] = int
    else:
        expected |= {"chunks_size": int, "data_path": str}
    if any(camera.dtype == "video" for camera in dataset.cameras) and (
        "video_path" in info or dataset.version != "v3.0"
    ):
        expected["video_path"] = str
    for key, kind in expected.items():
        if not isinstance(info.get(key), kind):
            found = repr(info[key])[:60] if key in info else "missing"
            wanted = {dict: "an object", int: "a whole number", str: "text"}[kind]
            metadata.note("key", INFO, f"{key} is {found}; expected {wanted}")
