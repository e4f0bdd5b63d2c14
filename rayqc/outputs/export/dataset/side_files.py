"""Carries over every file that is not rows, video or the metadata that an export rebuilds."""

import logging
import re
import shutil
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from urllib.parse import quote

from rayqc.datasets.files import open_file
from rayqc.datasets.lerobot import v2, v3
from rayqc.datasets.lerobot.features import INFO, MODALITY
from rayqc.datasets.lerobot.reader import STATISTICS
from rayqc.datasets.lerobot.unfinished import UNFINISHED
from rayqc.errors import BadFileError
from rayqc.outputs.export.dataset.carried import SOURCES
from rayqc.outputs.export.dataset.merging import SUBTASKS
from rayqc.outputs.export.dataset.origin import Origin
from rayqc.outputs.export.dataset.plan import Plan
from rayqc.outputs.export.dataset.provenance import SOURCE_EPISODES, SOURCE_FRAMES
from rayqc.outputs.export.dataset.side_tables import is_side_table, write_side_table

_WITHOUT_NUMBERS = re.compile(rf"(?i:readme|licen[sc]e|copying|notice|citation)[^/]*|{MODALITY}|{SUBTASKS}")
# In their old place, these would be taken for the export's own.
_TAKEN_FILES = {INFO, SOURCE_EPISODES, v3.TASKS, v2.TASKS, v2.EPISODES, v2.EPISODE_STATISTICS}
_TAKEN_FOLDERS = (f"{v3.EPISODES}/", f"{SOURCE_FRAMES}/", f"{SOURCES}/")
_STRAY = re.compile(r"data/.+\.parquet|videos/.+\.mp4")
_RECORDERS_DRAFT = re.compile(r"images/.+/episode-\d+/[^/]+|tmp\w+/[^/]+\.mp4")
_MOST_NAMED = 10

_log = logging.getLogger("rayqc")


def carry_files(plan: Plan, root: Path, with_info: Collection[str]) -> None:
    """The sources in `with_info` have more in their info.json than the export's holds."""
    tables, keeps_numbers = defaultdict(list), plan.keeps_numbers
    for name, origin in plan.origins.items():
        folder, moved, strays = f"{SOURCES}/{quote(name, safe='').replace('.', '%2E')}", [], []
        rebuilt = _rebuilt_files(plan, origin) - ({INFO} if name in with_info else set())
        is_unfinished = any(problem.code == UNFINISHED for problem in origin.dataset.problems)
        for path in (path for path in origin.all_files if path not in rebuilt):
            if _STRAY.fullmatch(path) or (is_unfinished and _RECORDERS_DRAFT.fullmatch(path)):
                strays.append(path)
            elif path in _TAKEN_FILES or path.startswith(_TAKEN_FOLDERS):
                moved.append(path)
            elif keeps_numbers or (_WITHOUT_NUMBERS.fullmatch(path) and origin is plan.first):
                _copy(origin, path, root / path)
            elif is_side_table(origin, path):
                tables[path].append(origin)
            elif not _is_there_already(origin, path, root):
                moved.append(path)
        for path in moved:
            _copy(origin, path, root / folder / path)
        _name(f"In {folder}/, since they may hold that dataset's own episode numbers", moved)
        _name(f"Not exported, since no episode of {name} uses them", strays)
    for path, origins in tables.items():
        write_side_table(plan, origins, path, root)


def _rebuilt_files(plan: Plan, origin: Origin) -> set[str | None]:
    if origin.dataset.version.startswith("v3"):
        metadata = [v3.TASKS, *v3.episode_files(origin.metadata)]
    else:
        metadata = [v2.TASKS, v2.EPISODES, v2.EPISODE_STATISTICS]
    rows = (take.path for take in plan.takes.values() if take.dataset == origin.name)
    return {INFO, STATISTICS, *metadata, *rows, *(clip.path for clip in origin.dataset.clips)} - _richer_tasks(origin)


def _richer_tasks(origin: Origin) -> set[str]:
    """A task table with columns of its own, which the export's has no place for."""
    files, known = origin.source.files, {"task_index", "task", "__index_level_0__"}
    table = origin.metadata.parquet(v3.TASKS) if v3.TASKS in files else None
    columns = {
        v3.TASKS: set(table.column_names) if table else set(),
        v2.TASKS: {key for row in origin.metadata.json_lines(v2.TASKS) for key in row} if v2.TASKS in files else set(),
    }
    return {path for path, names in columns.items() if names - known}


def _is_there_already(origin: Origin, path: str, root: Path) -> bool:
    target = root / path
    return (
        target.is_file()
        and not origin.all_files[path].is_denied
        and target.read_bytes() == origin.source.root.read(path)
    )


def _copy(origin: Origin, path: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open_file(origin.source.root, path, origin.all_files[path]) as file, target.open("wb") as copy:
            shutil.copyfileobj(file, copy)
    except BadFileError as error:
        _log.warning("%s/%s is not exported: %s.", origin.source.root, path, error)


def _name(what: str, paths: Sequence[str]) -> None:
    # A folder of many files is named once.
    shown = (
        paths
        if len(paths) <= _MOST_NAMED
        else list(dict.fromkeys(re.sub("^((meta/)?[^/]+/?).*", r"\1", p) for p in paths))
    )
    if paths:
        _log.warning("%s: %s.", what, ", ".join(shown))
