"""What the usual names of features, joints and cameras say."""

import re
from collections.abc import Sequence

from rayqc.datasets.model import BOOKKEEPING_COLUMNS, Feature

_NOT_A_POSITION = {"vel", "velocity", "velocities", "qvel", "effort", "torque", "torques", "current", "force", "wrench"}
UNITS = ("rad", "deg", "m", "mm")
_NOT_A_PLACE = {"linear", "angular", "acc", "accel", "acceleration", "gyro", "imu", "euler", "rot", "rotation"}
_FINGERS = {"hand", "thumb", "index", "middle", "ring", "pinky", "little", "dexhand"}
_GRIPPERS = {"gripper", "grip", "jaw", "claw", "finger", "fingers"}
_POSES = {"eef", "ee", "tcp", "cartesian", "pose", "euler", "rotation", "rot", "orientation"}
_POSITION_AXES = {"x", "y", "z"}
_ROTATION_AXES = {"r", "p", "roll", "pitch", "yaw", "rx", "ry", "rz", "wx", "wy", "wz"}
_QUATERNIONS = {"qw", "qx", "qy", "qz", "quat", "quaternion"}
_NOT_AN_ARM = {"hip", "knee", "ankle", "leg", "wheel", "neck", "head"}
_FIXED_VIEWS = {
    "high",
    "head",
    "top",
    "front",
    "side",
    "exterior",
    "stereo",
    "fisheye",
    "ego",
    "low",
    "shoulder",
    "overhead",
}
_WRIST_VIEWS = {"wrist", "hand", "gripper", "eef"}
# Words in which an action's name differs from that of the state it drives.
_DECORATIONS = {
    "action",
    "actions",
    "observation",
    "state",
    "states",
    "target",
    "cmd",
    "delta",
    "pos",
    "position",
    "positions",
    "q",
    "vel",
    "velocity",
}


def words(name: str) -> list[str]:
    """`kLeftShoulderPitch.q` is left, shoulder, pitch, q."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", re.sub(r"^k(?=[A-Z])", "", name))
    return re.findall(r"[^\W_]+", spaced.lower())


def numeric_features(features: Sequence[Feature]) -> list[Feature]:
    return [
        f for f in features if re.fullmatch(r"float\d*|double|u?int\d+", f.dtype) and f.key not in BOOKKEEPING_COLUMNS
    ]


def is_position(feature: str, name: str) -> bool:
    return not set(words(f"{feature} {name}")) & (_NOT_A_POSITION | _QUATERNIONS | _NOT_A_PLACE)


def default_features(features: Sequence[Feature], side: str) -> list[Feature]:
    """The whole vector where there is one, since its parts may repeat it. Otherwise the parts."""
    numeric = numeric_features(features)
    wholes = ("observation.state", "observation.states", "state") if side == "state" else ("action", "actions")
    if whole := [feature for feature in numeric if feature.key in wholes]:
        return whole[:1]
    pattern = (
        r"(observation\.)?(states?|qpos|proprio\w*|joints?(_pos\w*)?)(\..+)?" if side == "state" else r"actions?[._].+"
    )
    parts = [f for f in numeric if re.fullmatch(pattern, f.key) and "mask" not in words(f.key)]
    return [feature for feature in parts if side == "action" or not _NOT_A_POSITION & set(words(feature.key))]


def role_of(feature: str, name: str, side: str) -> str:
    own, every = set(words(name)), set(words(f"{feature} {name}"))
    if every & {"token", "tokens"}:
        return "token"
    # A quaternion and its negative are one rotation, so its parts may leap. Forces and speeds leap too.
    if every & _QUATERNIONS or (side == "state" and every & _NOT_A_POSITION):
        return "ignored"
    is_axis = own - _DECORATIONS - {"left", "right"} <= _POSITION_AXES | _ROTATION_AXES and own & (
        _POSITION_AXES | _ROTATION_AXES
    )
    is_end_axis = "end" in every and every & (_POSITION_AXES | _ROTATION_AXES)
    if own & (_FINGERS - {"hand"}):
        return "hand"
    if every & _GRIPPERS:
        return "gripper"
    if is_axis or every & _POSES or {"end", "effector"} <= every or {"end", "position"} <= every or is_end_axis:
        return "pose"
    if "effector" in every:
        return "gripper"
    return "hand" if every & _FINGERS else "joint"


def is_rotation(feature: str, name: str, role: str) -> bool:
    return role == "pose" and bool(set(words(f"{feature} {name}")) & (_ROTATION_AXES | {"euler", "rot", "rotation"}))


def unit_of(name: str) -> str | None:
    return next((word for word in words(name)[-1:] if word in UNITS), None)


def kind_of(feature: str, name: str) -> str | None:
    every = set(words(f"{feature} {name}"))
    return "velocity" if every & {"vel", "velocity", "qvel"} else "delta" if "delta" in every else None


def gist(name: str) -> tuple[str, ...]:
    return tuple(word for word in words(name) if word not in _DECORATIONS)


def arm_of(feature: str, name: str) -> str | None:
    every = words(f"{name} {feature}")
    if set(every) & _NOT_AN_ARM:
        return None
    if side := next((word for word in every if word in ("left", "right")), None):
        return side
    numbered = re.match(r"(arm|robot)_?\d+(?=[._]\D)", name.lower())
    return (
        numbered[0]
        if numbered
        else {"l": "left", "r": "right"}.get(every[0])
        if re.match(r"[lLrR][._]", name)
        else None
    )


def wrist_camera(arm: str, is_only_arm: bool, cameras: Sequence[str]) -> str | None:
    """The one camera whose name puts it on this arm."""
    named = {camera: set(words(camera)) for camera in cameras}
    own = {camera: said for camera, said in named.items() if is_only_arm or set(words(arm)) <= said}
    wrists = [camera for camera, said in own.items() if said & _WRIST_VIEWS and "fisheye" not in said]
    plain = [] if is_only_arm else [camera for camera, said in own.items() if not said & _FIXED_VIEWS]
    return next((found[0] for found in (wrists, plain) if len(found) == 1), None)
