"""A robot's surface as triangles, from the geometry of its URDF."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import coal
import numpy as np
import pinocchio
from scipy.spatial import ConvexHull

from rayqc.errors import RayqcError
from rayqc.extras.kinematics.robot import Arm, frame_named
from rayqc.extras.kinematics.settings import Chain
from rayqc.extras.kinematics.transforms import Array, from_placing

_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_RING = np.c_[np.cos(_ANGLES), np.sin(_ANGLES), np.zeros(24)]
_BALL = np.concatenate([_RING * np.sin(angle) + [0, 0, np.cos(angle)] for angle in _ANGLES[:13]])


class Piece(NamedTuple):
    joint: int
    vertices: Array
    """In the joint's frame."""
    triangles: np.ndarray


def _surface(shape: Any) -> tuple[Array, np.ndarray]:
    if isinstance(shape, coal.BVHModelBase):
        corners = (shape.tri_indices(place) for place in range(shape.num_tris))
        return shape.vertices(), np.array([[corner[0], corner[1], corner[2]] for corner in corners])
    if isinstance(shape, coal.Box):
        points = np.array(list(product((-1, 1), repeat=3))) * shape.halfSide
    else:
        ends = np.array([[[0, 0, 1]], [[0, 0, -1]]]) * getattr(shape, "halfLength", 0)
        points = ((_RING if isinstance(shape, coal.Cylinder) else _BALL) * shape.radius + ends).reshape(-1, 3)
    points = np.unique(points.round(9), axis=0)
    return points, ConvexHull(points, qhull_options="QJ").simplices


@lru_cache(8)
def _pieces(urdf: str, urdf_text: str) -> list[Piece]:
    """The visual geometry, or the coarser collision geometry where that does not load."""
    model, cause = pinocchio.buildModelFromXML(urdf_text), "it has none"
    folders = [str(folder) for folder in Path(urdf).parents[:3]]
    for kind in (pinocchio.VISUAL, pinocchio.COLLISION):
        try:
            parts = pinocchio.buildGeomFromUrdfString(model, urdf_text, kind, package_dirs=folders).geometryObjects
        except (ValueError, RuntimeError) as error:
            cause = " ".join(str(error).rpartition("message: ")[2].split()).rstrip(".")
            continue
        surfaces = [(part.parentJoint, part.placement, *_surface(part.geometry)) for part in parts]
        if surfaces:
            return [
                Piece(joint, points @ at.rotation.T + at.translation, faces) for joint, at, points, faces in surfaces
            ]
    raise RayqcError(f"The geometry of {urdf} does not load: {cause}.")


class Body:
    """The arms that a camera sees. Those of one URDF on one stand are one robot."""

    def __init__(self, chains: Sequence[Chain], urdf_texts: Mapping[str, str], camera_link: str | None) -> None:
        self._robots: dict[tuple[str, tuple[float, ...]], list[tuple[Chain, Arm]]] = {}
        for chain in chains:
            arm = Arm(chain, urdf_texts[chain.urdf])
            self._robots.setdefault((chain.urdf, tuple(chain.stand)), []).append((chain, arm))
        self._pieces = [_pieces(urdf, urdf_texts[urdf]) for urdf, _ in self._robots]
        pieces = [piece for of_robot in self._pieces for piece in of_robot]
        firsts = np.cumsum([0, *(len(piece.vertices) for piece in pieces[:-1])])
        self.triangles = np.concatenate([piece.triangles + first for piece, first in zip(pieces, firsts, strict=True)])
        first_model = next(iter(self._robots.values()))[0][1].model
        self._camera_frame = frame_named(first_model, camera_link, "reprojection: link") if camera_link else None

    def vertices(self, joints: Mapping[str, list[float]]) -> Array:
        """In the frame of the camera's pose: the stands', or that of the first arm's link which carries it."""
        points: list[Array] = []
        origin = np.eye(4)
        for ((_, stand), arms), pieces in zip(self._robots.items(), self._pieces, strict=True):
            configuration = pinocchio.neutral(arms[0][1].model)[None]
            for chain, arm in arms:
                configuration = arm.configurations(
                    arm.angles(np.array([joints[chain.arm]]), chain.reading), configuration
                )
            data, root = arm.model.createData(), from_placing(stand)
            pinocchio.framesForwardKinematics(arm.model, data, configuration[0])
            if not points and self._camera_frame is not None:
                origin = np.linalg.inv(root @ data.oMf[self._camera_frame].homogeneous)
            for piece in pieces:
                placed = origin @ root @ data.oMi[piece.joint].homogeneous
                points.append(piece.vertices @ placed[:3, :3].T + placed[:3, 3])
        return np.concatenate(points)
