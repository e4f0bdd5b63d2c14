"""Prints the demo's planted faults beside what the audit found."""

from collections.abc import Sequence

from rayqc.calibration.scoring import Match
from rayqc.outputs.summary import Audit
from rayqc.outputs.terminal.audit import print_audit
from rayqc.outputs.terminal.text import console, indented, plain, short_camera, table


def print_demo(audit: Audit, matches: Sequence[Match]) -> None:
    def frames(start: int | None, end: int | None) -> str:
        return "" if start is None else f"[{start}, {end})"

    grid = table("episode", "camera", "planted", "frames", "found", "frames")
    for match in matches:
        fault = match.fault
        found = plain(match.rule, "green") if match.rule else plain("missed", "red")
        planted = (
            fault.episode_index,
            short_camera(fault.camera),
            fault.kind,
            frames(fault.start_frame, fault.end_frame),
        )
        grid.add_row(*map(plain, planted), found, plain(frames(match.start_frame, match.end_frame)))
    out = console()
    out.print(f"Found {sum(match.rule is not None for match in matches)} of {len(matches)} planted faults.")
    out.print(indented(grid))
    out.print()
    print_audit(audit)
