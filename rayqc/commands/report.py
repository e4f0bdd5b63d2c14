"""`rayqc report`."""

import os
from collections.abc import Sequence
from pathlib import Path

from rayqc.commands.sql import open_lake
from rayqc.config import Overrides, Preset
from rayqc.errors import RayqcError
from rayqc.judging.session import Session
from rayqc.lake.store import DEFAULT_LAKE
from rayqc.outputs.export.decisions import read_choices
from rayqc.outputs.review.html import page
from rayqc.outputs.review.offline import gather
from rayqc.storage.location import is_url, replacing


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
        return gather(session, read_choices(Path(decisions), session) if decisions else [])

    html = page(opened.reading(read, "report"))
    with replacing(path) as draft:
        draft.write_text(html, encoding="utf-8")
    return path
