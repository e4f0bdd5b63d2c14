"""An arm of a URDF on Pinocchio: its joints, their limits, and where its link is."""

from typing import Any

import numpy as np
import pinocchio

from rayqc.datasets.signals.resolve import UnfitError
from rayqc.errors import RayqcError, unknown_name
from rayqc.extras.kinematics.settings import Chain, Reading
from rayqc.extras.kinematics.transforms import Array, is_rotation, read_rotations, transform


def frame_named(model: Any, link: str, where: str) -> int:
    links = {frame.name: place for place, frame in enumerate(model.frames) if frame.type == pinocchio.BODY}
    if link not in links:
        raise RayqcError(f"{where}: {unknown_name('link', link, links)}")
    return links[link]


class Arm:
    def __init__(self, chain: Chain, urdf_text: str) -> None:
        try:
            self.model = pinocchio.buildModelFromXML(urdf_text)
        except (ValueError, RuntimeError) as error:
            raise RayqcError(f"{chain.urdf} is no valid URDF. A xacro file must be expanded first.") from error
        where = f"kinematics.{chain.arm}"
        self._frame = self.model.frames[frame_named(self.model, chain.link, f"{where}.link")]
        numbers = list(self.model.supports[self._frame.parentJoint])[1:]
        self.names = [self.model.names[number] for number in numbers]
        self._joints = [self.model.joints[number] for number in numbers]
        if any(joint.nv != 1 for joint in self._joints) or not numbers:
            raise RayqcError(f"{where}: only revolute, continuous and prismatic joints may lead to {chain.link}.")
        if len(numbers) != len(chain.joints):
            raise UnfitError(
                f"{where}: {len(numbers)} joints lead to {chain.link} ({', '.join(self.names)}), and the arm has "
                f"{len(chain.joints)}. List its dimensions in that order: joints = [...]."
            )
        self.is_turning = np.array(["JointModelP" not in joint.shortname() for joint in self._joints])
        self.limits = np.array(
            [
                [bounds[joint.idx_q] if joint.nq == 1 else np.nan for joint in self._joints]
                for bounds in (self.model.lowerPositionLimit, self.model.upperPositionLimit)
            ]
        )
        # Exporters write two zeros for a limit that they do not know.
        self.limits[:, self.limits[0] >= self.limits[1]] = np.nan

    def angles(self, logged: Array, reading: Reading) -> Array:
        """Rows of logged joints, in the URDF's signs and units."""
        is_in_degrees = self.is_turning & (reading.joint_unit == "deg")
        return logged * reading.joint_signs * np.where(is_in_degrees, np.pi / 180, 1)

    def configurations(self, angles: Array, others: Array | None = None) -> Array:
        """Pinocchio's vector for each row. The joints of no chain stay at zero."""
        rows = np.tile(pinocchio.neutral(self.model), (len(angles), 1)) if others is None else others.copy()
        for joint, series in zip(self._joints, angles.T, strict=True):
            # A continuous joint is kept as a cosine and a sine.
            values = [series] if joint.nq == 1 else [np.cos(series), np.sin(series)]
            rows[:, joint.idx_q : joint.idx_q + joint.nq] = np.transpose(values)
        return rows

    def tips(self, angles: Array) -> Array:
        """The link's transform for each row."""
        model, data, forward = self.model, self.model.createData(), pinocchio.forwardKinematics
        last_joint = data.oMi[self._frame.parentJoint]
        tips = np.empty((len(angles), 4, 4))
        for row, configuration in enumerate(self.configurations(angles)):
            forward(model, data, configuration)
            tips[row] = last_joint.homogeneous
        return tips @ self._frame.placement.homogeneous


def logged_poses(values: Array, reading: Reading) -> Array:
    """Transforms, with NaN for a rotation that a row does not give."""
    rotations = np.full((len(values), 3, 3), np.nan)
    if reading.rotation and (is_given := is_rotation(values[:, 3:], reading.rotation)).any():
        rotations[is_given] = read_rotations(values[is_given, 3:], reading.rotation, reading.rotation_unit).as_matrix()
    return transform(rotations, values[:, :3] / (1000 if reading.position_unit == "mm" else 1))
