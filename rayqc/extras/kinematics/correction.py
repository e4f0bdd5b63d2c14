"""Looks for the simplest other reading of joints and poses under which they agree."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.spatial.transform import Rotation

from rayqc.extras.kinematics.poses import is_quaternion
from rayqc.extras.kinematics.robot import Arm, logged_poses
from rayqc.extras.kinematics.settings import Reading
from rayqc.extras.kinematics.transforms import Array, differences, from_placing, to_placing, transform

EXACT_M = 0.001
"""An error that needs no explanation."""
# Makes an angle a length: how far it moves a fingertip.
_LEVER_M = 0.1
# Twelve free numbers fit part of any error. A true explanation removes nearly all of it.
_LEAST_GAIN = 8
# An arm that hardly moves agrees with any reading, given an offset.
_LEAST_MOTION_RAD = 0.1
_PAST_RADIANS, _PAST_METRES = 7, 10
_STEPS = 8


class Sample(NamedTuple):
    joints: Array
    poses: Array
    starts: np.ndarray
    """Each episode's first row."""


class Freedom(NamedTuple):
    base_position: bool
    base_rotation: bool
    tool_position: bool
    tool_rotation: bool


class Explanation(NamedTuple):
    reading: Reading
    changes: int
    error_m: float


def explain(arm: Arm, sample: Sample, stated: Reading, most_changes: int) -> Reading:
    """`stated` itself where it is right, or where nothing explains its error."""
    error_m = usual_error(arm, sample, stated)
    if not error_m > EXACT_M or np.ptp(arm.angles(sample.joints, stated), axis=0).max() < _LEAST_MOTION_RAD:
        return stated
    screened: list[Explanation] = []
    for changes, reading in sorted(_readings(arm, sample, stated, most_changes), key=lambda pair: pair[0]):
        if changes > 1 and min(found.error_m for found in screened) <= EXACT_M / 2:
            break
        screened.append(_aligned(arm, sample, reading, changes, Freedom(True, True, True, True)))
    good_m = 1.5 * min(found.error_m for found in screened) + EXACT_M / 2
    finalists = [found for found in screened if found.error_m <= good_m][:4]
    narrowed = (
        _aligned(arm, sample, replace(found.reading, base=stated.base, tool=stated.tool), found.changes - 4, freedom)
        for found in finalists
        for freedom in map(Freedom._make, product((False, True), repeat=4))
    )
    best = min((found for found in narrowed if found.error_m <= good_m), key=lambda found: found[1:], default=None)
    return best.reading if best and best.error_m <= max(error_m / _LEAST_GAIN, EXACT_M / 4) else stated


def predicted_poses(arm: Arm, joints: Array, reading: Reading) -> Array:
    return from_placing(reading.base) @ arm.tips(arm.angles(joints, reading)) @ from_placing(reading.tool)


def usual_error(arm: Arm, sample: Sample, reading: Reading) -> float:
    return _usual_error(predicted_poses(arm, sample.joints, reading), logged_poses(sample.poses, reading), sample)


def _usual_error(predicted: Array, logged: Array, sample: Sample) -> float:
    """The mean error of the middle episode, which faulty ones do not move."""
    distance, angle = differences(predicted, logged)
    sums = np.add.reduceat(distance + _LEVER_M * np.nan_to_num(angle), sample.starts)
    return float(np.quantile(sums / np.diff(sample.starts, append=len(distance)), 0.5, method="lower"))


def _readings(arm: Arm, sample: Sample, stated: Reading, most_changes: int) -> Iterator[tuple[int, Reading]]:
    """Each choice of signs and convention, with how many of them differ. Units show in the size of the numbers."""

    def size(values: Array) -> float:
        largest = np.maximum.reduceat(np.abs(values).max(1, initial=0), sample.starts)
        return np.quantile(largest, 0.5, method="lower")

    sized = replace(
        stated,
        joint_unit="deg" if size(sample.joints[:, arm.is_turning]) > _PAST_RADIANS else "rad",
        position_unit="mm" if size(sample.poses[:, :3]) > _PAST_METRES else "m",
    )
    conventions: tuple[str | None, ...] = (None,)
    if stated.rotation and is_quaternion(stated.rotation):
        conventions = ("wxyz", "xyzw")
    elif stated.rotation:
        conventions = ("xyz", "rotvec", "ZYX", "XYZ", "zyx")
        sized.rotation_unit = "deg" if size(sample.poses[:, 3:]) > _PAST_RADIANS else "rad"
    places = range(len(stated.joint_signs))
    # The choices grow with the cube of the joints.
    for flips in range(min(most_changes, 3 if len(places) <= 8 else 1) + 1):
        for flipped, convention in product(combinations(places, flips), conventions):
            if (changes := flips + (convention != stated.rotation)) <= most_changes:
                signs = [-sign if place in flipped else sign for place, sign in enumerate(stated.joint_signs)]
                yield changes, replace(sized, joint_signs=signs, rotation=convention)


def _aligned(arm: Arm, sample: Sample, reading: Reading, changes: int, freedom: Freedom) -> Explanation:
    """Fits the free parts of base and tool by Gauss-Newton steps, with less weight on rows that are far off."""
    tips, logged = arm.tips(arm.angles(sample.joints, reading)), logged_poses(sample.poses, reading)
    base, tool = _first_guess(tips, logged, from_placing(reading.base), from_placing(reading.tool), freedom)
    is_free = np.repeat(freedom, 3)
    for _ in range(_STEPS if any(freedom) else 0):
        residuals, slopes = _linearised(base, tips, tool, logged)
        squares = (residuals**2).sum(1)
        weights = 1 / (squares + np.quantile(squares, 0.3) + 1e-10)
        rows = slopes[..., is_free].reshape(-1, is_free.sum())
        weighted = rows.T * np.repeat(weights, 6)
        step = np.zeros(12)
        step[is_free] = np.linalg.lstsq(weighted @ rows, weighted @ residuals.reshape(-1), rcond=1e-10)[0]
        base_turn, tool_turn = Rotation.from_rotvec([step[3:6], step[9:]]).as_matrix()
        base = transform(base_turn @ base[:3, :3], base[:3, 3] + step[:3])
        tool = transform(tool[:3, :3] @ tool_turn, tool[:3, 3] + step[6:9])
    fitted = replace(
        reading, base=_placed(base, reading.base, *freedom[:2]), tool=_placed(tool, reading.tool, *freedom[2:])
    )
    return Explanation(fitted, changes + sum(freedom), _usual_error(base @ tips @ tool, logged, sample))


def _placed(fitted: Array, stated: list[float], moves: bool, turns: bool) -> list[float]:
    placing = to_placing(fitted)
    return (placing if moves else stated)[:3] + (placing if turns else stated)[3:]


def _first_guess(tips: Array, logged: Array, base: Array, tool: Array, freedom: Freedom) -> tuple[Array, Array]:
    """Rotations in closed form, since small steps do not find a half turn."""
    rotations = np.nan_to_num(logged[:, :3, :3])
    if freedom.base_rotation:
        predicted = tips @ tool
        points, targets = (poses[:, :3, 3] - poses[:, :3, 3].mean(0) for poses in (predicted, logged))
        agreement = targets.T @ points
        if not freedom.tool_rotation:
            agreement += _LEVER_M**2 * np.einsum("nij,nkj->ik", rotations, predicted[:, :3, :3])
        base = transform(_nearest_rotation(agreement), base[:3, 3])
    if freedom.tool_rotation and rotations.any():
        tool = transform(_nearest_rotation(np.einsum("nji,njk->ik", (base @ tips)[:, :3, :3], rotations)), tool[:3, 3])
    return base, tool


def _nearest_rotation(matrix: Array) -> Array:
    left, _, right = np.linalg.svd(matrix)
    return left * [1, 1, np.linalg.det(left @ right)] @ right


def _linearised(base: Array, tips: Array, tool: Array, logged: Array) -> tuple[Array, Array]:
    """Each row's six errors, and their slopes by the twelve numbers of base and tool."""
    flange = base @ tips
    predicted = flange @ tool
    turn = np.nan_to_num(logged[:, :3, :3]) @ predicted[:, :3, :3].transpose(0, 2, 1)
    sines = (turn - turn.transpose(0, 2, 1))[:, [2, 0, 1], [1, 2, 0]] / 2
    lever = _LEVER_M * np.isfinite(logged[:, :1, :1])
    slopes = np.zeros((len(tips), 6, 12))
    slopes[:, :3, :3] = np.eye(3)
    slopes[:, :3, 3:6] = np.cross((predicted[:, :3, 3] - base[:3, 3])[:, None], np.eye(3))
    slopes[:, :3, 6:9] = flange[:, :3, :3]
    slopes[:, 3:, 3:6] = lever * np.eye(3)
    slopes[:, 3:, 9:] = lever * predicted[:, :3, :3]
    return np.c_[logged[:, :3, 3] - predicted[:, :3, 3], _LEVER_M * sines], slopes
