"""Resolves [kinematics.ARM] against a dataset, and reads the URDFs."""

from collections.abc import Sequence
from pathlib import Path

from rayqc.datasets.model import Dataset
from rayqc.datasets.signals import naming
from rayqc.datasets.signals.contract import Contract
from rayqc.datasets.signals.resolve import UnfitError, select
from rayqc.errors import RayqcError, unknown_name
from rayqc.extras.installed import required
from rayqc.extras.kinematics.poses import named_poses, read_as, stated_pose
from rayqc.extras.kinematics.settings import (
    NOWHERE,
    Chain,
    ChainSettings,
    Pose,
    Reading,
)
from rayqc.storage.location import is_url
from rayqc.storage.spreadsheet import read_text


def resolve_chain(dataset: Dataset, contract: Contract, arm: str, stated: ChainSettings) -> Chain:
    where = f"kinematics.{arm}"
    urdf, link = required(stated.urdf, where, 'urdf = "FILE"'), required(stated.link, where, 'link = "NAME"')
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


def urdf_texts(chains: Sequence[Chain]) -> dict[str, str]:
    if remote := next((chain.urdf for chain in chains if is_url(chain.urdf)), None):
        raise RayqcError(f"{remote} is a URL. Give the URDF as a local file.")
    return {chain.urdf: read_text(Path(chain.urdf)) for chain in chains}


def identity_of(chain: Chain, texts: dict[str, str]) -> tuple[object, ...]:
    """Moving a URDF measures nothing again."""
    return chain.arm, texts[chain.urdf], chain.link, chain.joints, chain.pose, chain.reading
