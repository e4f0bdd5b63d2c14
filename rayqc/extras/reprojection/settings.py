"""[reprojection.CAMERA]: as it is stated, and as it is resolved for a dataset."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from rayqc.datasets.model import Dataset
from rayqc.datasets.signals.resolve import UnfitError, named_camera
from rayqc.errors import RayqcError, unknown_name
from rayqc.extras.installed import required
from rayqc.extras.kinematics.settings import Chain, Number, Placing


class LensSettings(Struct):
    intrinsics: Annotated[list[Annotated[float, Meta(gt=0, le=1e6)]], Meta(min_length=4, max_length=4)] | None = None
    distortion: Annotated[list[Number], Meta(min_length=4, max_length=5)] | None = None
    pose: Placing | None = None
    link: str | None = None
    arms: list[str] | None = None
    masks: str | None = None
    model: str | None = None
    frames: Annotated[int, Meta(ge=1, le=64)] = 6


class Lens(Struct):
    camera: str
    intrinsics: list[float]
    distortion: list[float] | None
    pose: list[float]
    link: str | None
    arms: list[str]
    masks: str | None
    model: str | None
    frames: int


def resolve_lens(dataset: Dataset, chains: Sequence[Chain], name: str, stated: LensSettings) -> Lens:
    where = f"reprojection.{name}"
    known = required([chain.arm for chain in chains], where, "a [kinematics.ARM] table that names the URDF")
    for arm in stated.arms or []:
        if arm not in known:
            raise UnfitError(f"{where}.arms: {unknown_name('arm', arm, known)}")
    if bool(stated.masks) == bool(stated.model):
        raise RayqcError(f'[{where}] needs either masks = "FOLDER" or model = "facebook/sam2.1-hiera-tiny".')
    return Lens(
        named_camera(name, dataset, where),
        required(stated.intrinsics, where, "intrinsics = [fx, fy, cx, cy]"),
        stated.distortion,
        required(stated.pose, where, "pose = [x, y, z, roll, pitch, yaw]"),
        stated.link,
        stated.arms or known,
        stated.masks,
        stated.model,
        stated.frames,
    )
