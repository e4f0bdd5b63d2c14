"""Prints a calibration as comments above its TOML, so that all of the output is a configuration file."""

from collections.abc import Sequence

from rayqc.calibration.sweep import PERCENTILES, Sweep
from rayqc.outputs.terminal.text import printable


def commented(dataset: str, method: str, sweeps: Sequence[Sweep]) -> str:
    def row(label: str, values: Sequence[float], form: str = ".3g") -> str:
        return f"  {label:<11}" + "".join(f"{value:>8{form}}" for value in values)

    lines = [f"Calibration of {dataset}, on {method}. Scores count frames."]
    for found in sorted(sweeps, key=lambda found: found.camera):
        advice = "keep" if found.recommended == found.current else f"change {found.current:g} to"
        lines += [
            "",
            f"{found.camera}: {found.metric} against {found.fault}, in {found.faulty_clips} clips",
            row("percentile", PERCENTILES),
            row("clean", found.clean_percentiles),
            row("faulty", found.faulty_percentiles) + f"    gap {found.gap:.3g}",
            row("threshold", [point.value for point in found.points], ".4g"),
            *(
                row(name, [getattr(point, name) for point in found.points], ".2f")
                for name in ("precision", "recall", "f1")
            ),
            f"  {found.setting}: {advice} {found.recommended:g}. "
            f"Best at {found.best:g}; as good from {found.holds_from:g} to {found.holds_to:g}.",
        ]
    return "".join(f"# {printable(line).replace(chr(10), ' ')}".rstrip() + "\n" for line in lines)
