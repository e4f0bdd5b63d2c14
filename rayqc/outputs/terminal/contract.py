"""Puts a dataset's contract in words, and in TOML to edit."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import tomli_w
from msgspec import Struct


class ContractRow(Struct):
    side: str
    feature: str
    index: int
    name: str
    role: str
    is_angle: bool
    unit: str | None
    kind: str | None
    drives: str | None
    arm: str | None
    arm_camera: str | None
    mask: str | None


def _distinct(values: Any) -> list[Any]:
    return [value for value in dict.fromkeys(values) if value is not None]


def describe(rows: Sequence[ContractRow]) -> str | None:
    parts = []
    for side in ("state", "action"):
        if own := [row for row in rows if row.side == side]:
            details = ", ".join([str(len(own)), *_distinct(row.kind for row in own)])
            parts.append(f"{side} {' + '.join(_distinct(row.feature for row in own))} ({details})")
    arms = _distinct(
        row.arm + (f" with {row.arm_camera.rpartition('.')[2]}" if row.arm_camera else "") for row in rows if row.arm
    )
    parts += [f"arms {', '.join(arms)}"] if arms else []
    return f"Signals: {'; '.join(parts)}. `rayqc signals` writes this out to edit." if parts else None


def to_toml(contracts: dict[str, list[ContractRow]]) -> str:
    return tomli_w.dumps({"datasets": {name: _sections(rows) for name, rows in contracts.items()}})


def _sections(rows: Sequence[ContractRow]) -> dict[str, Any]:
    def settings(row: ContractRow) -> dict[str, Any]:
        # A copy of the state is a finding about an absolute action, not a kind to state.
        kind = None if row.kind == "same-row" else row.kind
        stated = {
            "feature": row.feature,
            "role": row.role,
            "is_angle": row.is_angle or None,
            "unit": row.unit,
            "kind": kind,
            "mask": row.mask,
        }
        return {key: value for key, value in stated.items() if value is not None}

    slices = []
    for (stated, drives), group in groupby(rows, lambda row: (settings(row), row.drives is not None)):
        members = list(group)
        driven = {"drives": [row.drives for row in members]} if drives else {}
        slices.append(stated | {"dimensions": [row.name for row in members]} | driven)
    signals = {side: _distinct(row.feature for row in rows if row.side == side) for side in ("state", "action")}

    moved = [row for row in rows if row.side == "state"] or rows
    arms: dict[str, dict[str, Any]] = {}
    for row in moved:
        if row.arm:
            arm = arms.setdefault(row.arm, {"joints": []} | ({"camera": row.arm_camera} if row.arm_camera else {}))
            arm.setdefault("gripper" if row.role in ("gripper", "hand") else "joints", []).append(
                f"{row.feature}[{row.name}]"
            )
    return {"signals": signals | {"slices": slices}} | ({"arms": arms} if arms else {})
