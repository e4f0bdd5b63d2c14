"""What the report reads from the source: frames around a fault, and the joints of a signal finding."""

from contextlib import closing, suppress
from functools import cache
from typing import Any

import numpy as np

from rayqc.datasets.model import Source
from rayqc.datasets.rows import as_matrix, is_numeric, read_episodes
from rayqc.datasets.video.clips import as_picture, open_clip, read_frames, window_of
from rayqc.datasets.video.thumbnails import as_data_url
from rayqc.errors import BadFileError, StorageError
from rayqc.lake.sources import is_as_audited
from rayqc.outputs.review.curves import CURVE_POINTS

_PICTURE_SIDE = 320
_CONTEXT_S = 0.3

Row = dict[str, Any]


class Footage:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._clips = {(clip.episode_index, clip.camera): clip for clip in source.dataset.clips}
        self._is_as_audited = cache(self._has_not_changed)

    def _has_not_changed(self, path: str | None) -> bool:
        """Another file's frames would be false evidence."""
        with suppress(StorageError, OSError):
            return path is not None and is_as_audited(self._source, path)
        return False

    def frames(self, finding: Row) -> list[Row] | None:
        """Before, during and after a fault. None if its video is gone or has changed."""
        clip = self._clips.get((finding["episode_index"], finding["camera"]))
        if clip is None or not self._is_as_audited(clip.path):
            return None
        shown = []
        with suppress(BadFileError, StorageError, OSError), closing(open_clip(self._source, clip)) as pictures:
            window = window_of(pictures, clip)
            length = int(window.frame_index[-1]) + 1 if len(window.frame_index) else 0
            drawn = [("during", outlined["frame"]) for outlined in finding.get("outlines", [])]
            for moment, row in drawn or _moments(finding, length, max(1, round(_CONTEXT_S * clip.fps))):
                for _, frame in read_frames(pictures, window, row, row + 1):
                    picture = as_data_url(as_picture(frame), _PICTURE_SIDE)
                    shown.append({"moment": moment, "frame": row, "time_s": row / clip.fps, "picture": picture})
        return shown

    def joint_curves(self, findings: list[Row], contract: list[Row], paths: dict[int, str]) -> list[Row | None]:
        """For each finding, its dimension with the state or action that is paired with it."""
        numbers = {finding["episode_index"] for finding in findings}
        files = [path for path in {paths.get(number, "") for number in numbers} if self._is_as_audited(path)]
        curves: dict[int, Row] = {}
        with suppress(StorageError, OSError):
            for number, rows in read_episodes(self._source, numbers, files, [row["feature"] for row in contract]):
                for place, finding in enumerate(findings):
                    if finding["episode_index"] == number:
                        series = {
                            row["dimension"]: values[:, row["index"]]
                            for row in _paired(finding["dimension"], contract)
                            if row["feature"] in rows.column_names and is_numeric(rows[row["feature"]].type)
                            if (values := as_matrix(rows[row["feature"]]).values).shape[1] > row["index"]
                        }
                        if series:
                            curves[place] = thinned(series, self._source.dataset.fps)
        return [curves.get(place) for place in range(len(findings))]


def _moments(finding: Row, length: int, context: int) -> list[tuple[str, int]]:
    start = min(finding["start_frame"] or 0, length)
    end = min(length if finding["end_frame"] is None else finding["end_frame"], length)
    before = [("before", max(0, start - context))] if start else []
    after = [("after", min(length - 1, end - 1 + context))] if end < length else []
    # Where one side is missing, a second look at the fault takes its place.
    looks = 3 - len(before) - len(after)
    during = {start + (end - start) * (2 * look + 1) // (2 * looks) for look in range(looks)} if start < end else set()
    return [*before, *(("during", row) for row in sorted(during)), *after]


def _paired(dimension: str, contract: list[Row]) -> list[Row]:
    own = [row for row in contract if row["dimension"] == dimension][:1]
    return (
        own + [row for row in contract for one in own if one["drives"] == row["id"] or row["drives"] == one["id"]][:1]
    )


def thinned(series: dict[str, np.ndarray], fps: float) -> Row:
    """Each stretch keeps its lowest and highest row, so that a spike survives."""
    first = np.nan_to_num(next(iter(series.values())))
    stretches = np.array_split(np.arange(len(first)), min(len(first), CURVE_POINTS))
    rows = sorted({int(part[pick(first[part])]) for part in stretches for pick in (np.argmin, np.argmax)})
    lines = {name: [float(f"{value:.5g}") for value in values[rows]] for name, values in series.items()}
    return {"times": [round(row / fps, 3) for row in rows], "lines": lines}
