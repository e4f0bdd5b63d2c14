"""Puts the page together as one file. It can run no script but its own, and load nothing from elsewhere."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template

from rayqc.outputs.review.budget import as_script_data

_SCRIPTS = (
    *("elements", "address", "served", "embedded", "lake", "decisions", "decisions_file", "filter", "charts"),
    *("reel", "player", "timeline", "findings", "episode", "queue", "wall", "overview", "measurements", "app"),
)


def page(embedded: object) -> str:
    """With nothing `embedded`, it asks the server that it came from."""

    def part(name: str) -> str:
        return (files("rayqc.outputs.review") / "page" / name).read_text(encoding="utf-8")

    script = "\n".join(part(f"{name}.js") for name in _SCRIPTS)
    return Template(part("page.html")).substitute(
        style=part("page.css"),
        data=as_script_data(embedded).decode(),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        server="" if embedded else "'self'",
    )
