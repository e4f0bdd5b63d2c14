"""Matches findings to the faults that were planted."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from rayqc.calibration.faults import Fault


class Match(Struct):
    fault: Fault
    rule: str | None = None
    start_frame: int | None = None
    end_frame: int | None = None
    overlap: float = 0.0
    """Intersection over union of the planted and the found frames."""


def match(fault: Fault, findings: Sequence[dict[str, Any]]) -> Match:
    """The finding of the fault's own rule that overlaps it most."""
    best = Match(fault)
    for finding in findings:
        is_same_place = finding["episode_index"] == fault.episode_index and finding["camera"] in (
            None,
            fault.camera or finding["camera"],
        )
        if is_same_place and finding["rule"] == fault.rule and finding["severity"] != "info":
            start, end = finding["start_frame"], finding["end_frame"]
            if start is None or end is None:
                start, end = fault.start_frame, fault.end_frame
            shared = min(end, fault.end_frame) - max(start, fault.start_frame)
            overlap = shared / (max(end, fault.end_frame) - min(start, fault.start_frame))
            if overlap > best.overlap:
                best = Match(fault, fault.rule, start, end, overlap)
    return best
