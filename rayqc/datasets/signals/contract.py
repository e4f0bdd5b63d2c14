"""The contract: as users state it, and as it is resolved for each dimension."""

from typing import Literal

from msgspec import Struct

Role = Literal["joint", "hand", "gripper", "pose", "token", "ignored"]
Unit = Literal["rad", "deg", "m", "mm", "ticks", "other"]
ActionKind = Literal["absolute", "delta", "velocity", "next-state"]

Selector = str | list[str]
"""Names, globs, or ranges of positions such as `0:7`."""


class SliceSettings(Struct, omit_defaults=True):
    dimensions: Selector = "*"
    feature: str | None = None
    role: Role | None = None
    is_angle: bool | None = None
    unit: Unit | None = None
    kind: ActionKind | None = None
    drives: Selector | None = None
    mask: str | None = None
    source_column: str | None = None


class SignalSettings(Struct, omit_defaults=True):
    state: Selector | None = None
    action: Selector | None = None
    robot: str | None = None
    slices: list[SliceSettings] = []


class ArmSettings(Struct, omit_defaults=True):
    joints: Selector | None = None
    """None for an arm that the joints' names already tell apart."""
    gripper: Selector | None = None
    camera: str | None = None


class Dimension(Struct):
    id: int
    side: str
    """`state` or `action`."""
    feature: str
    index: int
    name: str
    role: str = "joint"
    is_angle: bool = False
    unit: str | None = None
    kind: str | None = None
    """For an action, None leaves it to the data. A state of kind `delta` is added up before it is judged."""
    drives: int | None = None
    """The id of the state dimension that this action commands."""
    arm: str | None = None
    mask: str | None = None
    source_column: str | None = None


class Arm(Struct):
    name: str
    camera: str | None = None


class Contract(Struct):
    robot: str | None = None
    dimensions: list[Dimension] = []
    arms: list[Arm] = []
