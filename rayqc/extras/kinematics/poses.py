"""Finds the end-effector poses among a dataset's features."""

from collections.abc import Iterator, Sequence

from rayqc.datasets.model import Dataset
from rayqc.datasets.signals import naming
from rayqc.datasets.signals.contract import Dimension, Selector
from rayqc.datasets.signals.resolve import UnfitError, dimensions_of, select
from rayqc.extras.kinematics.settings import OrientationSettings, Pose

_CONVENTION_BY_NAMES = {
    ("qw", "qx", "qy", "qz"): "wxyz",
    ("w", "x", "y", "z"): "wxyz",
    ("qx", "qy", "qz", "qw"): "xyzw",
    ("x", "y", "z", "w"): "xyzw",
    ("roll", "pitch", "yaw"): "xyz",
    ("r", "p", "yaw"): "xyz",
    ("yaw", "pitch", "roll"): "ZYX",
    ("rx", "ry", "rz"): "rotvec",
    ("wx", "wy", "wz"): "rotvec",
    ("x", "y", "z"): "xyz",
}
# Where names say nothing. A wrong guess is one of the things that the fit corrects.
_CONVENTION_BY_WIDTH = {3: None, 6: "xyz", 7: "xyzw"}


def _every_dimension(dataset: Dataset) -> list[Dimension]:
    return [
        dimension
        for feature in naming.numeric_features(dataset.features)
        for dimension in dimensions_of(dataset, feature, "action" if "action" in feature.key else "state", 0)
    ]


def _axes(dimensions: Sequence[Dimension]) -> tuple[str, ...]:
    return tuple("".join([word for word in naming.gist(d.name) if word not in naming.UNITS][-1:]) for d in dimensions)


def _named_convention(rotation: Sequence[Dimension]) -> str | None:
    return _CONVENTION_BY_NAMES.get(_axes(rotation))


def named_poses(dataset: Dataset) -> Iterator[Pose]:
    """Runs of dimensions named x, y, z, with the rotation that follows them."""
    every, taken = _every_dimension(dataset), 0
    for place, first in enumerate(every):
        run = [dimension for dimension in every[place : place + 7] if dimension.feature == first.feature]
        if place >= taken and _axes(run[:3]) == ("x", "y", "z") and naming.is_position(first.feature, first.name):
            is_one_arm = [naming.arm_of("", d.name) == naming.arm_of("", first.name) for d in run]
            width = next((end for end in (7, 6) if all(is_one_arm[:end]) and _named_convention(run[3:end])), 3)
            yield Pose(run[:width], _named_convention(run[3:width]), is_delta=first.kind == "delta")
            taken = place + width


def stated_pose(dataset: Dataset, selector: Selector, rotation: str | None, unit: str, where: str) -> Pose:
    every = _every_dimension(dataset)
    for number, dimension in enumerate(every):
        dimension.id = number
    chosen = [dimension for dimension in every if dimension.feature == selector] or select(selector, every, where)
    if len(chosen) not in _CONVENTION_BY_WIDTH or len({dimension.feature for dimension in chosen[:3]}) > 1:
        raise UnfitError(
            f"{where} names {len(chosen)} values, and a pose has 3, 6 or 7. "
            f'Name a range of one feature, such as "{chosen[0].feature}[0:7]".'
        )
    return read_as(Pose(chosen, _named_convention(chosen[3:]) or _CONVENTION_BY_WIDTH[len(chosen)]), rotation, unit)


def read_as(pose: Pose, rotation: str | None, unit: str) -> Pose:
    if rotation and pose.rotation and is_quaternion(rotation) != is_quaternion(pose.rotation):
        raise UnfitError(f"{pose.selector} has {len(pose.dimensions) - 3} values of rotation, which is not {rotation}.")
    return Pose(pose.dimensions, pose.rotation and (rotation or pose.rotation), unit, pose.is_delta)


def is_quaternion(rotation: str) -> bool:
    return rotation in ("wxyz", "xyzw")


def oriented_poses(dataset: Dataset, stated: OrientationSettings) -> list[Pose]:
    """The stated poses, or else those that names tell of."""

    def listed(selectors: list[str], key: str) -> list[Pose]:
        where = f"orientation.{key}"
        return [stated_pose(dataset, item, stated.rotation, stated.rotation_unit, where) for item in selectors]

    deltas = [Pose(p.dimensions, p.rotation, p.rotation_unit, True) for p in listed(stated.deltas, "deltas")]
    if stated.poses is not None:
        return listed(stated.poses, "poses") + deltas
    found = [pose for pose in named_poses(dataset) if pose.selector not in {delta.selector for delta in deltas}]
    if not found + deltas:
        raise UnfitError('orientation: no names tell of a pose. Add poses = ["FEATURE[0:7]"].')
    unsure = [pose.selector for pose in found if pose.dimensions[0].side == "action" and not pose.is_delta]
    if stated.turn and unsure:
        raise UnfitError(
            f"orientation: {unsure[0]} may be a pose or a step, and they turn differently. "
            f"List each of {', '.join(pose.selector for pose in found)} under poses or deltas."
        )
    return [read_as(pose, stated.rotation, stated.rotation_unit) for pose in found] + deltas
