"""Makes a new folder or file appear all at once, and never in another's place."""

import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rayqc.errors import RayqcError
from rayqc.storage.location import Location


def refuse_inside(output: Path, sources: Iterable[Location]) -> None:
    for source in sources:
        if source.holds(Location(output)):
            raise RayqcError(f"{output} is inside the dataset {source}, which rayqc never writes to.")


@contextmanager
def appearing(output: Path) -> Iterator[Path]:
    """Yields a path in a hidden folder beside `output`. What a successful block makes there is moved into place."""
    refuse_existing(output)
    workshop = output.absolute().parent / f".{output.name}.{uuid.uuid4().hex[:8]}.partial"
    workshop.mkdir(parents=True)
    try:
        yield workshop / output.name
        refuse_existing(output)
        (workshop / output.name).rename(output)
    finally:
        shutil.rmtree(workshop, ignore_errors=True)


def refuse_existing(output: Path) -> None:
    if output.is_symlink() or output.exists():
        raise RayqcError(f"{output} exists, and is never overwritten. Name a new one.")
