"""Makes sure that each node of a cluster has this rayqc, and sees the same source and lake as the driver."""

import socket
from typing import Any

import rayqc
from rayqc.errors import RayqcError, StorageError
from rayqc.pipeline.plan import Batch
from rayqc.storage.location import Location

# Plain values, which a worker of any version can unpickle: the version, then (what, URL, file) triples.
Expectations = tuple[str, list[tuple[str, str, str]]]

_ANSWER_WITHIN_S = 120
_SOURCES_PROBED = 20


def expectations(target: tuple[str, str, str], groups: list[Batch]) -> Expectations:
    """`target` names a file of this run, which tells its folder from one of the same name on another disk."""
    sources = {group.root.url: group.records[0].path for group in groups}
    probes = [("source", url, path) for url, path in sources.items()][:_SOURCES_PROBED]
    return rayqc.__version__, [target, *probes]


def complaint(expected: Expectations) -> str | None:
    """Why this node cannot take part."""
    version, probes = expected
    node = f"Node {socket.gethostname()}"
    if version != rayqc.__version__:
        return f"{node} has rayqc {rayqc.__version__} and the driver has {version}. Install the same wheel on both"
    for what, url, path in probes:
        if Location(url).file_info(path) is None:
            return f"{node} does not see the {what} {url}. Mount it at that path on every node, or use object storage"
    return None


def check_nodes(expected: Expectations) -> None:
    """Asks the nodes that are there now. One that joins later checks itself as its first actor starts."""
    import ray

    # Defined here so that it travels by value, to nodes that may have no rayqc.
    def ask() -> str | None:
        try:
            from rayqc.pipeline.nodes import complaint
        except ImportError as error:
            return (
                f"Node {socket.gethostname()} cannot import rayqc ({error}). Install the driver's wheel on every node"
            )
        try:
            return complaint(expected)
        except StorageError as error:
            return f"Node {socket.gethostname()} cannot reach {error}"

    task: Any = ray.remote(num_cpus=0, max_retries=0)(ask)
    nodes = [node["NodeID"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
    asked = [task.options(label_selector={"ray.io/node-id": node}).remote() for node in nodes]
    answered, silent = ray.wait(asked, num_returns=len(asked), timeout=_ANSWER_WITHIN_S) if asked else ([], [])
    for question in silent:
        ray.cancel(question)
    for answer in answered:
        try:
            reason = ray.get(answer)
        except ray.exceptions.RayError:
            continue  # The node was preempted as it was asked.
        if reason:
            raise RayqcError(f"{reason}.")
