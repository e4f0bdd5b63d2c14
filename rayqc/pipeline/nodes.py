"""Makes sure, before any work starts, that each node of a cluster can do it."""

import socket

import rayqc
from rayqc.errors import RayqcError
from rayqc.pipeline.plan import Batch
from rayqc.storage.location import Location


def version_complaint(found: str, expected: str) -> str | None:
    if found == expected:
        return None
    return f"Node {socket.gethostname()} has rayqc {found} and the driver has {expected}; install the same wheel on both"


def check_nodes(lake: Location, groups: list[Batch]) -> None:
    raise RayqcError(rayqc.__version__)
