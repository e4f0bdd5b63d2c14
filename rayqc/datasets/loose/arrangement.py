"""Tells which episode and camera each video of a folder shows."""

import logging
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from rayqc.datasets.paths import file_number

_EPISODE_WORDS = re.compile(r"(?<![a-z])(ep|episode|take|demo|traj|trajectory|rollout|trial|run)(?![a-z])")
_CAMERA_WORDS = re.compile(r"(?<![a-z])(cam|camera|images?|view|wrist|head|top|front|side|left|right)(?![a-z])")


def arrange(durations_s: Mapping[str, float], camera: str, first_episode: int | None) -> dict[tuple[int, str], str]:
    """Each path by its episode and camera. Each file is an episode, unless folders repeat the same file names."""
    folders = {path: posixpath.dirname(path) for path in durations_s}
    names = {path: posixpath.basename(path) for path in durations_s}
    stems = {path: posixpath.splitext(name)[0] for path, name in names.items()}
    if len(set(names.values())) == len(names):
        take_of, camera_of = {path: path for path in names}, dict.fromkeys(names, camera)
    elif _are_folders_episodes(folders, stems, durations_s):
        take_of, camera_of = folders, names if len(set(stems.values())) < len(set(names.values())) else stems
    else:
        take_of, camera_of = names, folders
    episode_of = _numbered(set(take_of.values()), first_episode)
    return {(episode_of[take], camera_of[path] or camera): path for path, take in take_of.items()}


def _numbered(takes: Collection[str], first: int | None) -> dict[str, int]:
    ordered = sorted(takes, key=lambda take: re.sub(r"\d+", lambda digits: digits[0].zfill(20), take))
    numbers = [number for take in ordered if (number := file_number(take)) is not None]
    if first is not None or len(ordered) == 1 or len(set(numbers)) < len(ordered):
        numbers = [(first or 0) + place for place in range(len(ordered))]
    return dict(zip(ordered, numbers, strict=True))


def _are_folders_episodes(
    folders: Mapping[str, str], names: Mapping[str, str], durations_s: Mapping[str, float]
) -> bool:
    if lead := _episode_likeness(folders.values()) - _episode_likeness(names.values()):
        return lead > 0
    # The cameras of an episode last equally long, and episodes seldom do.
    in_folders, of_names = _spread_s(folders, durations_s), _spread_s(names, durations_s)
    if max(in_folders, of_names) > 2 * min(in_folders, of_names):
        return in_folders < of_names
    logging.getLogger("rayqc").warning(
        "Neither names nor lengths tell whether folders such as '%s' are cameras or episodes. They are read as "
        "cameras. Name them episode_0, episode_1 and so on if they are not.",
        max(folders.values()),
    )
    return False


def _episode_likeness(names: Collection[str]) -> int:
    lowered = {name.lower() for name in names}
    if all(map(_EPISODE_WORDS.search, lowered)):
        return 2
    if any(map(_CAMERA_WORDS.search, lowered)):
        return -1
    return int(not any(re.search(r"[a-z]", name) for name in lowered))


def _spread_s(group_of: Mapping[str, str], durations_s: Mapping[str, float]) -> float:
    groups: dict[str, list[float]] = defaultdict(list)
    for path, group in group_of.items():
        groups[group] += [durations_s[path]] if durations_s[path] else []
    return sum(max(each) - min(each) for each in groups.values() if each) / len(groups)
