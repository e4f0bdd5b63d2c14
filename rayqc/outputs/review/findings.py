"""The evidence of one finding: its plots, and stills around it."""

from collections.abc import Sequence
from contextlib import suppress

from rayqc.datasets.video.thumbnails import as_data_url
from rayqc.errors import BadFileError, StorageError
from rayqc.judging.session import Session
from rayqc.outputs.review.evidence import finding_plots
from rayqc.outputs.review.footage import Footage
from rayqc.outputs.review.geometry import error_plots, outlines
from rayqc.outputs.review.listing import Row
from rayqc.outputs.review.plots import View
from rayqc.outputs.review.series import Series

_STILL_SIDE = 320
_CONTEXT_S = 0.3


def evidence_of(
    session: Session, footage: Footage, series: Series, finding: Row, view: View, cameras: Sequence[str]
) -> Row:
    """With stills of `cameras`, and of any frames that have outlines to show."""
    name, rule = footage.source.dataset.name, finding["rule"]
    drawn = outlines(session, name, finding) if rule == "reprojection-mismatch" else []
    plots = error_plots(session, name, finding, view) if rule == "fk-mismatch" else finding_plots(series, finding, view)
    stills = [
        each for key in ([finding["camera"]] if drawn else cameras) for each in _stills(footage, finding, key, drawn)
    ]
    return {"plots": plots, "stills": stills, "outlines": drawn}


def _stills(footage: Footage, finding: Row, camera: str, drawn: list[Row]) -> list[Row]:
    with suppress(BadFileError, StorageError, OSError), footage.film(finding["episode_index"], camera) as film:
        moments = [("during", outlined["frame"]) for outlined in drawn]
        return [
            {"camera": camera, "moment": moment, "frame": row, "picture": as_data_url(picture, _STILL_SIDE)}
            for moment, row in moments or _moments(finding, film.length, max(1, round(_CONTEXT_S * film.fps)))
            for _, picture in film.shown(row, row + 1)
        ]
    return []


def _moments(finding: Row, length: int, context: int) -> list[tuple[str, int]]:
    start, end = min(finding.get("start_frame", 0), length), min(finding.get("end_frame", length), length)
    before = [("before", max(0, start - context))] if start else []
    after = [("after", min(length - 1, end - 1 + context))] if end < length else []
    # Where one side is missing, a second look at the fault takes its place.
    looks = 3 - len(before) - len(after)
    during = {start + (end - start) * (2 * look + 1) // (2 * looks) for look in range(looks)} if start < end else set()
    return [*before, *(("during", row) for row in sorted(during)), *after]
