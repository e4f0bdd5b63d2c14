"""Tells which episodes of a LeRobot dataset are safe to train on, and why not."""

from importlib import import_module
from typing import TYPE_CHECKING

from rayqc.errors import RayqcError

__version__ = "0.1.0"

if TYPE_CHECKING:
    from rayqc.commands.calibrate import calibrate
    from rayqc.commands.check import check
    from rayqc.commands.demo import demo
    from rayqc.commands.export import export
    from rayqc.commands.inject import inject
    from rayqc.commands.judge import judge
    from rayqc.commands.read_mask import read_mask
    from rayqc.commands.remove import remove
    from rayqc.commands.report import report
    from rayqc.commands.review import review
    from rayqc.commands.rules import rules
    from rayqc.commands.signals import signals
    from rayqc.commands.sql import open_lake, sql
    from rayqc.commands.watch import watch

__all__ = [
    "RayqcError",
    "calibrate",
    "check",
    "demo",
    "export",
    "inject",
    "judge",
    "open_lake",
    "read_mask",
    "remove",
    "report",
    "review",
    "rules",
    "signals",
    "sql",
    "watch",
]


def __getattr__(name: str) -> object:
    # Commands load on first use, so that `rayqc --help` pays for none of their libraries.
    if name not in __all__:
        raise AttributeError(f"module 'rayqc' has no attribute {name!r}")
    return getattr(import_module(f"rayqc.commands.{'sql' if name == 'open_lake' else name}"), name)
