"""Resolves [kinematics], [orientation], [reprojection] and [instruction] against a dataset."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from rayqc.contract import naming
from rayqc.contract.geometry import (
    NOWHERE,
    Chain,
    ChainSettings,
    Extras,
    InstructionSettings,
    Lens,
    LensSettings,
    OrientationSettings,
    Pose,
    Reading,
)
from rayqc.contract.model import Contract
from rayqc.contract.poses import named_poses, oriented_poses, read_as, stated_pose
from rayqc.contract.resolve import UnfitError, named_camera, select
from rayqc.datasets.model import Dataset
from rayqc.errors import RayqcError, unknown_name

T = TypeVar("T")


def resolve_extras(
    dataset: Dataset,
    contract: Contract,
    kinematics: Mapping[str, ChainSettings],
    orientation: OrientationSettings | None,
    reprojection: Mapping[str, LensSettings],
    instruction: InstructionSettings | None,
) -> Extras:
    chains = [_chain(dataset, contract, arm, stated) for arm, stated in kinematics.items()]
    extras = Extras(chains, lenses=[_lens(dataset, chains, name, stated) for name, stated in reprojection.items()])
    if orientation:
        extras.poses, extras.turn = oriented_poses(dataset, orientation), orientation.turn
    if instruction:
        _required(instruction.endpoint, "instruction", 'endpoint = "https://HOST/v1"')
        _required(instruction.models, "instruction", 'models = ["NAME"]')
        extras.instruction_camera, extras.clip_s = _overview(dataset, contract, instruction.camera), instruction.clip_s
    return extras


def _required(value: T | None, table: str, line: str) -> T:
    if not value:
        raise RayqcError(f"[{table}] needs {line}.")
    return value


def _chain(dataset: Dataset, contract: Contract, arm: str, stated: ChainSettings) -> Chain:
    where = f"kinematics.{arm}"
    urdf, link = _required(stated.urdf, where, 'urdf = "FILE"'), _required(stated.link, where, 'link = "NAME"')
    states = [dimension for dimension in contract.dimensions if dimension.side == "state"]
    arms = [known.name for known in contract.arms]
    if stated.joints is not None:
        joints = select(stated.joints, states, f"{where}.joints")
    elif arm in arms or len(arms) == 1:
        joints = [d for d in states if d.role == "joint" and d.arm == (arm if arm in arms else arms[0])]
    else:
        raise UnfitError(f"{where}: {unknown_name('arm', arm, arms)} Or state its joints.")
    if stated.joint_signs and len(stated.joint_signs) != len(joints):
        raise UnfitError(f"{where}.joint_signs has {len(stated.joint_signs)} signs for {len(joints)} joints.")
    pose = _pose_of(dataset, arm, len(arms) <= 1, stated)
    base = stated.base or list(NOWHERE)
    reading = Reading(
        list(stated.joint_signs or [1] * len(joints)), stated.joint_unit, stated.position_unit,
        pose.rotation if pose else None, stated.rotation_unit, base, stated.tool or list(NOWHERE),
    )  # fmt: skip
    return Chain(arm, urdf, link, joints, pose, reading, stated.stand or base)


def _pose_of(dataset: Dataset, arm: str, is_only_arm: bool, stated: ChainSettings) -> Pose | None:
    if stated.pose is not None:
        return stated_pose(dataset, stated.pose, stated.rotation, stated.rotation_unit, f"kinematics.{arm}.pose")
    own = [
        pose
        for pose in named_poses(dataset)
        if (first := pose.dimensions[0]).side == "state"
        and (is_only_arm or naming.arm_of(first.feature, first.name) == arm)
    ]
    if len(own) > 1:
        choices = " or ".join(f'"{pose.selector}"' for pose in own)
        raise UnfitError(f"kinematics.{arm}: several poses may be this arm's. Add pose = {choices}.")
    return read_as(own[0], stated.rotation, stated.rotation_unit) if own else None


def _lens(dataset: Dataset, chains: Sequence[Chain], name: str, stated: LensSettings) -> Lens:
    where = f"reprojection.{name}"
    known = _required([chain.arm for chain in chains], where, "a [kinematics.ARM] table that names the URDF")
    for arm in stated.arms or []:
        if arm not in known:
            raise UnfitError(f"{where}.arms: {unknown_name('arm', arm, known)}")
    if bool(stated.masks) == bool(stated.model):
        raise RayqcError(f'[{where}] needs either masks = "FOLDER" or model = "facebook/sam2.1-hiera-tiny".')
    return Lens(
        named_camera(name, dataset, where),
        _required(stated.intrinsics, where, "intrinsics = [fx, fy, cx, cy]"),
        stated.distortion,
        _required(stated.pose, where, "pose = [x, y, z, roll, pitch, yaw]"),
        stated.link,
        stated.arms or known,
        stated.masks,
        stated.model,
        stated.frames,
    )


def _overview(dataset: Dataset, contract: Contract, stated: str | None) -> str | None:
    """The camera that sees most of the scene: one that is filmed, and by its name on no wrist."""
    if stated:
        return named_camera(stated, dataset, "instruction.camera")
    filmed = {clip.camera for clip in dataset.clips if clip.is_present}
    wrists = {arm.camera for arm in contract.arms}
    cameras = [camera.key for camera in dataset.cameras if camera.key in filmed and not camera.is_depth]
    return min(cameras, key=lambda camera: camera in wrists, default=None)
