"""The extra checks as the configuration states them for one dataset."""

from collections.abc import Mapping

from msgspec import Struct

from rayqc.datasets.model import Dataset
from rayqc.datasets.signals.contract import Contract
from rayqc.extras.installed import require
from rayqc.extras.instruction.settings import InstructionSettings, resolve_camera
from rayqc.extras.kinematics.chains import resolve_chain
from rayqc.extras.kinematics.poses import oriented_poses
from rayqc.extras.kinematics.settings import Chain, ChainSettings, OrientationSettings, Pose
from rayqc.extras.reprojection.settings import Lens, LensSettings, resolve_lens
from rayqc.measure.table import Subject


class Extras(Struct):
    chains: list[Chain] = []
    poses: list[Pose] = []
    """Those whose orientation is checked."""
    turn: list[float] | None = None
    lenses: list[Lens] = []
    instruction_camera: str | None = None
    clip_s: float | None = None


class SubjectWithExtras(Subject):
    extras: Extras
    instruction: InstructionSettings | None


def resolve_extras(
    dataset: Dataset,
    contract: Contract,
    kinematics: Mapping[str, ChainSettings],
    orientation: OrientationSettings | None,
    reprojection: Mapping[str, LensSettings],
    instruction: InstructionSettings | None,
) -> Extras:
    chains = [resolve_chain(dataset, contract, arm, stated) for arm, stated in kinematics.items()]
    extras = Extras(
        chains, lenses=[resolve_lens(dataset, chains, name, stated) for name, stated in reprojection.items()]
    )
    if orientation:
        extras.poses, extras.turn = oriented_poses(dataset, orientation), orientation.turn
    if instruction:
        extras.instruction_camera, extras.clip_s = resolve_camera(dataset, contract, instruction), instruction.clip_s
        if instruction.endpoint:
            require("language", "[instruction]")
        if instruction.image_text_model:
            require("vision", "[instruction] with a local model", ("PIL", "torch", "transformers"))
    for lens in extras.lenses:
        require("vision", "[reprojection]", ("pinocchio", "scipy") if lens.masks else ())
    if chains:
        require("kinematics", "[kinematics]")
    return extras
