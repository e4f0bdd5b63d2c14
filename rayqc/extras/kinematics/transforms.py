"""Rigid transforms as 4x4 matrices, and the forms in which users and datasets write them."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from rayqc.extras.kinematics.poses import is_quaternion

Array = NDArray[np.float64]


def transform(rotation: Array, position: Array) -> Array:
    matrix = np.zeros((*position.shape[:-1], 4, 4))
    matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = rotation, position, 1
    return matrix


def from_placing(placing: Sequence[float]) -> Array:
    return transform(Rotation.from_euler("xyz", placing[3:], degrees=True).as_matrix(), np.array(placing[:3]))


def to_placing(matrix: Array) -> list[float]:
    """Rounded to 0.1 mm and 0.01 degrees, as a user would write it."""
    angles = write_rotations(Rotation.from_matrix(matrix[:3, :3]), "xyz", "deg")
    return (np.r_[matrix[:3, 3].round(4), angles.round(2)] + 0.0).tolist()


def is_rotation(values: Array, convention: str) -> NDArray[np.bool_]:
    """Which rows can be read as one."""
    is_finite = np.logical_and.reduce(np.isfinite(values), 1)
    return is_finite & (np.abs(values).max(1) > 1e-6) if is_quaternion(convention) else is_finite


def read_rotations(values: Array, convention: str, unit: str) -> Rotation:
    if is_quaternion(convention):
        return Rotation.from_quat(values, scalar_first=convention == "wxyz")
    if convention == "rotvec":
        return Rotation.from_rotvec(values, degrees=unit == "deg")
    return Rotation.from_euler(convention, values, degrees=unit == "deg")


def write_rotations(rotations: Rotation, convention: str, unit: str) -> Array:
    if is_quaternion(convention):
        return rotations.as_quat(scalar_first=convention == "wxyz")
    if convention == "rotvec":
        return rotations.as_rotvec(degrees=unit == "deg")
    # In gimbal lock the angles are one choice of many, all of them right.
    with warnings.catch_warnings(action="ignore"):
        return rotations.as_euler(convention, degrees=unit == "deg")


def differences(first: Array, second: Array) -> tuple[Array, Array]:
    """The distance in metres and the angle in radians between two series of transforms."""
    chord = np.sqrt(((first[..., :3, :3] - second[..., :3, :3]) ** 2).sum((-1, -2)) / 8)
    return np.linalg.norm(first[..., :3, 3] - second[..., :3, 3], axis=-1), 2 * np.arcsin(np.minimum(chord, 1))
