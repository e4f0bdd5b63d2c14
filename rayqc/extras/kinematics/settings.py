"""[kinematics.ARM] and [orientation]: as they are stated, and as they are resolved for a dataset."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rayqc.datasets.signals.contract import Dimension, Selector

Number = Annotated[float, Meta(ge=-1e6, le=1e6)]
Placing = Annotated[list[Number], Meta(min_length=6, max_length=6)]
"""x, y and z in metres, then roll, pitch and yaw in degrees, as a URDF orders them."""
Convention = Literal["wxyz", "xyzw", "xyz", "zyx", "XYZ", "ZYX", "rotvec"]
"""A quaternion's order, Euler axes (lower case fixed, upper case moving), or a rotation vector."""
AngleUnit = Literal["rad", "deg"]
NOWHERE = (0.0,) * 6


class ChainSettings(Struct):
    urdf: str | None = None
    link: str | None = None
    joints: Selector | None = None
    pose: Selector | None = None
    rotation: Convention | None = None
    rotation_unit: AngleUnit = "rad"
    position_unit: Literal["m", "mm"] = "m"
    joint_unit: AngleUnit = "rad"
    joint_signs: list[Literal[-1, 1]] | None = None
    base: Placing | None = None
    tool: Placing | None = None
    stand: Placing | None = None


class OrientationSettings(Struct):
    poses: list[str] | None = None
    deltas: list[str] = []
    rotation: Convention | None = None
    rotation_unit: AngleUnit = "rad"
    turn: Annotated[list[Number], Meta(min_length=3, max_length=3)] | None = None


class Reading(Struct):
    """How logged numbers are read: the logged pose is `base`, then the URDF's link, then `tool`."""

    joint_signs: list[int]
    joint_unit: str
    position_unit: str
    rotation: str | None
    rotation_unit: str
    base: list[float]
    tool: list[float]


class Pose(Struct):
    """Three positions, then the values of the rotation if there is one."""

    dimensions: list[Dimension]
    rotation: str | None
    rotation_unit: str = "rad"
    is_delta: bool = False

    @property
    def selector(self) -> str:
        return f"{self.dimensions[0].feature}[{self.dimensions[0].index}:{self.dimensions[-1].index + 1}]"


class Chain(Struct):
    """An arm, from the root of a URDF to one of its links."""

    arm: str
    urdf: str
    link: str
    joints: list[Dimension]
    pose: Pose | None
    reading: Reading
    stand: list[float]
    """Where the URDF's root is in the frame of the camera poses."""
