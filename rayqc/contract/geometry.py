"""What only a user can tell of a robot and its cameras: as it is stated, and as it is resolved."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rayqc.contract.model import Dimension, Selector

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


class LensSettings(Struct):
    intrinsics: Annotated[list[Annotated[float, Meta(gt=0, le=1e6)]], Meta(min_length=4, max_length=4)] | None = None
    distortion: Annotated[list[Number], Meta(min_length=4, max_length=5)] | None = None
    pose: Placing | None = None
    link: str | None = None
    arms: list[str] | None = None
    masks: str | None = None
    model: str | None = None
    frames: Annotated[int, Meta(ge=1, le=64)] = 6


class InstructionSettings(Struct):
    # The lake records the settings, so a URL may hold no password or signed query.
    endpoint: Annotated[str, Meta(pattern=r"^https?://[^@?\s]+$")] | None = None
    models: Annotated[list[str], Meta(max_length=9)] = []
    api_key_variable: Annotated[str, Meta(pattern=r"^[A-Z_][A-Z0-9_]{0,63}$")] | None = None
    camera: str | None = None
    frames: Annotated[int, Meta(ge=1, le=32)] = 6
    clip_s: Annotated[float, Meta(ge=1, le=86_400)] = 20
    max_calls: Annotated[int, Meta(ge=0)] = 200
    parallel_calls: Annotated[int, Meta(ge=1, le=256)] = 4
    timeout_s: Annotated[float, Meta(ge=1, le=3600)] = 120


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


class Lens(Struct):
    camera: str
    intrinsics: list[float]
    distortion: list[float] | None
    pose: list[float]
    link: str | None
    arms: list[str]
    masks: str | None
    model: str | None
    frames: int


class Extras(Struct):
    chains: list[Chain] = []
    poses: list[Pose] = []
    """Those whose orientation is checked."""
    turn: list[float] | None = None
    lenses: list[Lens] = []
    instruction_camera: str | None = None
    clip_s: float | None = None
