"""What can be told of a recorder's progress from its folder, at little cost."""

import json
import os
from contextlib import suppress
from pathlib import Path

from rayqc.datasets.lerobot.features import INFO
from rayqc.datasets.values import mapping, whole
from rayqc.errors import RayqcError
from rayqc.storage.location import Location

# These change before a take is saved, or just after it.
_UNTELLING = ("meta/tasks", "meta/stats.json", "meta/episodes_stats.jsonl")


class Recording:
    def __init__(self, root: Location) -> None:
        if not root.is_local:
            raise RayqcError(f"--watch follows a folder on this machine, and {root} is a URL.")
        if root.file_info():
            raise RayqcError(f"--watch follows a dataset's folder, and {root} is a file.")
        self.root = root

    def saved_takes(self) -> int | None:
        """None while there is no info.json, or it is half written."""
        with suppress(FileNotFoundError, ValueError):
            return whole(mapping(json.loads(self.root.read(INFO))).get("total_episodes"))
        return None

    def marks(self, *, with_videos: bool) -> dict[str, str]:
        """They change when a take is saved, and when the recorder finalises."""
        files = self.root.list_files("meta") | (self.root.list_files("videos") if with_videos else {})
        return {path: info.stamp for path, info in files.items() if not path.startswith(_UNTELLING)}

    def has_frames_to_encode(self, episode: int) -> bool:
        """A recorder that encodes several takes at once keeps their pictures until then."""
        return any(Path(self.root.url).glob(f"images/*/episode[-_]{episode:06d}"))


def step_aside(cores: int) -> None:
    """Leaves the machine to the recorder. Threads that start later inherit this."""
    if hasattr(os, "nice"):
        os.nice(19)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-cores:])
