"""The errors that users see as one message and exit code 2."""

from collections.abc import Iterable
from difflib import get_close_matches


class RayqcError(Exception):
    """The command could not run. The message names the input and the cause."""


class StorageError(RayqcError):
    """Bytes could not be fetched or stored. It says nothing about the data."""


class BadFileError(RayqcError):
    """A file's own bytes are at fault. An audit stores this as a fact and goes on."""


class LimitError(RayqcError):
    """A dataset is larger than rayqc takes, and is refused before any work."""


class BudgetError(RayqcError):
    """The run may make no more calls to a model. What is left undone is no failure."""


def unknown_name(what: str, name: str, known: Iterable[str]) -> RayqcError:
    choices = sorted(known)
    close = get_close_matches(name, choices, n=1) or get_close_matches(name.lower(), choices, n=1)
    if close:
        return RayqcError(f"Unknown {what} '{name}'. Did you mean '{close[0]}'?")
    listed = ", ".join(choices[:40]) or "none"
    return RayqcError(f"Unknown {what} '{name}'. Known: {listed}.")
