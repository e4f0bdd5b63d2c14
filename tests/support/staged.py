"""Literal rows of a sound dataset, whose episodes have 60 rows at 10 a second. Each dict says what differs in one."""

from itertools import pairwise

from tests.support.frames import CAMERA

FPS = 10
LENGTH = 60
DATA_FILE = "data/chunk-000/file-000.parquet"
SPAN = "episode_index, start_frame, end_frame, severity"
VARIANT_SPAN = "episode_index, variant, start_frame, end_frame, severity"


def per_episode(usual, *changes):
    """One row for each change. `usual` is a row, or makes one from the episode's index."""
    return [
        {"episode_index": number} | (usual(number) if callable(usual) else usual) | change
        for number, change in enumerate(changes)
    ]


def declared(version="v3.0", **facts):
    """The view `declared_datasets`."""
    return [{"version": version, "is_v3": version == "v3.0", "is_lerobot": version != "videos", "fps": FPS} | facts]


def problems(*found, version="v3.0"):
    """Each is a code and a path."""
    return [{"version": version, "code": code, "path": path, "detail": "a detail"} for code, path in found]


def task_table(*texts):
    """The view `tasks`."""
    return [{"position": number, "task_index": number, "text": text} for number, text in enumerate(texts)]


def episodes(*changes):
    usual = {"length": LENGTH, "fps": FPS, "duration_s": LENGTH / FPS, "is_listed": True, "times_listed": 1}
    return per_episode(lambda number: usual | {"position": number}, *changes)


def episode_rows(*changes, is_v3=True):
    def usual(number):
        start = number * LENGTH
        return {
            "state": "measured", "path": DATA_FILE, "data_path": DATA_FILE, "record_key": 0, "is_listed": True,
            "is_v3": is_v3, "is_lerobot": True, "is_seen_by_loader": True, "is_contiguous": True, "fps": FPS,
            "length": LENGTH, "rows": LENGTH, "table_position": number, "position": start, "first_index": start,
            "from_index": start if is_v3 else None, "to_index": start + LENGTH if is_v3 else None,
        }  # fmt: skip

    return per_episode(usual, *changes)


def clips(*changes):
    def usual(number):
        return {
            "camera": CAMERA, "clip_id": number, "path": f"{number}.mp4", "state": "measured", "is_embedded": False,
            "is_depth": False, "is_outdated": False, "is_cut_short": False, "length": LENGTH, "fps": FPS, "from_s": 0,
            "to_s": LENGTH / FPS, "first_position": 0, "indexed_frames": LENGTH, "first_s": 0, "size_bytes": 1000,
        }  # fmt: skip

    return per_episode(usual, *changes)


def times(start_s=0, step_s=1 / FPS, late_from=LENGTH, late_s=0):
    """Even times, which are all late from one row on."""
    return [start_s + row * step_s + (late_s if row >= late_from else 0) for row in range(LENGTH)]


def time_facts(times_s):
    """The columns in which `episode_rows` and `clips` sum up a series of times."""
    steps_s = [later - earlier for earlier, later in pairwise(times_s) if None not in (earlier, later)]
    return {"first_s": times_s[0], "last_s": times_s[-1], "min_step_s": min(steps_s), "max_step_s": max(steps_s)}


def stamped(*series, is_v3=True):
    """The views `episode_rows` and `row_timestamps`, from the timestamps of each episode."""

    def facts(times_s):
        error_s = None if None in times_s else max(abs(time_s - row / FPS) for row, time_s in enumerate(times_s))
        return time_facts(times_s) | {"has_timestamps": True, "max_grid_error_s": error_s}

    return {
        "episode_rows": episode_rows(*map(facts, series), is_v3=is_v3),
        "row_timestamps": per_episode({"record_key": 0}, *({"timestamps": times_s} for times_s in series)),
    }
