"""What the page can ask for. It names datasets, episodes and cameras, and never a path."""

from collections.abc import Callable
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from starlette.responses import Response

from rayqc.datasets.video.thumbnails import as_jpeg
from rayqc.errors import BadFileError
from rayqc.outputs.review.desk import Audited
from rayqc.outputs.review.details import details_of, findings_of
from rayqc.outputs.review.evidence import episode_plots
from rayqc.outputs.review.findings import evidence_of
from rayqc.outputs.review.histograms import measurements
from rayqc.outputs.review.listing import Row
from rayqc.outputs.review.plots import View
from rayqc.outputs.review.segments import segment_at

_MOST_FINDINGS = 1000
_STRETCHES = 1200
_WALL_SIDE = 240

Count = Annotated[int, Meta(ge=0, le=1 << 53)]


class Query(Struct):
    dataset: str
    episode: Annotated[int, Meta(ge=-(1 << 53), le=1 << 53)] = 0
    camera: str = ""
    row: Count = 0
    start: Count = 0
    end: Count = 1 << 53
    finding: Count = 0
    """Its rank in the episode."""
    as_pictures: bool = False

    @property
    def view(self) -> View:
        return View(self.start, self.end, _STRETCHES)


def _findings(audited: Audited, query: Query) -> list[Row]:
    return findings_of(audited.session, query.dataset, [query.episode], _MOST_FINDINGS)


def _details(audited: Audited, query: Query) -> Row:
    tasks = "select array_to_string(tasks, ' / ') as task from episodes where dataset = ? and episode_index = ?"
    own = next(iter(audited.session.rows(tasks, [query.dataset, query.episode])), {})
    details = details_of(audited.session, query.dataset, [query.episode])[query.episode]
    return own | details | {"findings": _findings(audited, query)}


def _plots(audited: Audited, query: Query) -> object:
    return episode_plots(audited.series(query.dataset, query.episode), query.view)


def _evidence(audited: Audited, query: Query) -> Row | None:
    for finding in _findings(audited, query):
        if finding["rank"] == query.finding:
            series = audited.series(query.dataset, query.episode)
            return evidence_of(audited.session, audited.footage(query.dataset), series, finding, query.view, [])
    return None


def _segment(audited: Audited, query: Query) -> object:
    try:
        with audited.footage(query.dataset).film(query.episode, query.camera) as film:
            return segment_at(film, query.row, as_pictures=query.as_pictures)
    except BadFileError as error:
        return {"problem": f"No picture: {error}."}


def _still(audited: Audited, query: Query) -> Response:
    """A row past the end gives the last frame."""
    with audited.footage(query.dataset).film(query.episode, query.camera) as film:
        row = min(query.row, film.length - 1)
        for _, picture in film.shown(row, row + 1):
            return Response(as_jpeg(picture, _WALL_SIDE), media_type="image/jpeg")
    raise BadFileError("that frame does not decode")


ANSWERS: dict[str, Callable[[Audited, Query], Any]] = {
    "details": _details,
    "plots": _plots,
    "evidence": _evidence,
    "segment": _segment,
    "still": _still,
    "measurements": lambda audited, query: measurements(
        audited.session, audited.footage(query.dataset).source.dataset.name
    ),
}


def as_response(answer: object, status: int = 200) -> Response:
    if isinstance(answer, Response):
        return answer
    return Response(
        answer if isinstance(answer, bytes) else msgspec.json.encode(answer), status, media_type="application/json"
    )
