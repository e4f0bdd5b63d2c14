"""Turns logged poses into another base frame, for an export."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from rayqc.extras.kinematics.settings import Pose
from rayqc.extras.kinematics.transforms import is_rotation, read_rotations, write_rotations


def turn_poses(columns: dict[str, NDArray[Any]], poses: Sequence[Pose], turn_deg: Sequence[float]) -> None:
    """Replaces the arrays of `columns` that hold a pose."""
    turn = Rotation.from_euler("xyz", turn_deg, degrees=True)
    for pose in poses:
        copies = {dimension.feature: columns[dimension.feature].copy() for dimension in pose.dimensions}
        series = [copies[d.feature].reshape(len(copies[d.feature]), -1)[:, d.index] for d in pose.dimensions]
        values = np.array(series, np.float64).T
        values[:, :3] = values[:, :3] @ turn.as_matrix().T
        if pose.rotation and (is_given := is_rotation(values[:, 3:], pose.rotation)).any():
            turned = turn * read_rotations(values[is_given, 3:], pose.rotation, pose.rotation_unit)
            # A step is a rotation about an axis of the base frame, and only that axis turns.
            turned = turned * turn.inv() if pose.is_delta else turned
            values[is_given, 3:] = write_rotations(turned, pose.rotation, pose.rotation_unit)
        for target, column in zip(series, values.T, strict=True):
            target[:] = column
        columns |= copies
