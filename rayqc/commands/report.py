"""`rayqc report`."""

import os
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from plotly.offline import get_plotlyjs

import rayqc
from rayqc.commands.sql import open_lake
from rayqc.config import Overrides, Preset
from rayqc.errors import RayqcError
from rayqc.judging.session import Session
from rayqc.lake.store import DEFAULT_LAKE
from rayqc.outputs.export.decisions import select_episodes
from rayqc.outputs.review.budget import as_script_data
from rayqc.outputs.review.content import gather
from rayqc.storage.location import is_url, replacing

_SCRIPTS = ("elements.js", "charts.js", "episode.js", "table.js", "overview.js")


def report(
    output: str | os.PathLike[str] = "rayqc-report.html",
    *,
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    config: str | os.PathLike[str] | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
    dataset: str | Sequence[str] | None = None,
    decisions: str | os.PathLike[str] | None = None,
) -> Path:
    """Writes one HTML file that needs no network, and returns its path."""
    path = Path(output)
    if is_url(str(output)) or path.suffix.lower() not in (".html", ".htm"):
        raise RayqcError(f"{output} is no name for a report. Name a local file that ends in .html.")
    opened = open_lake(lake, config=config, settings=settings, preset=preset, dataset=dataset)
    opened.refuse_to_overwrite_data(path)

    def read(session: Session) -> dict[str, object]:
        select_episodes(session, Path(decisions) if decisions else None)
        remedies = {row["rule"]: row["remedy"] for row in session.rows("select distinct rule, remedy from rules")}
        return {"version": rayqc.__version__, "remedies": remedies, "datasets": gather(session)}

    def part(name: str) -> str:
        return (files("rayqc.outputs.review") / "page" / name).read_text(encoding="utf-8")

    page = Template(part("report.html")).substitute(
        style=part("report.css"),
        data=as_script_data(opened.reading(read)).decode(),
        library=get_plotlyjs(),
        script="\n".join(map(part, _SCRIPTS)),
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")
    return path
