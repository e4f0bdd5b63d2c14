"""[instruction]: as it is stated, and the camera that it comes to for a dataset."""

from typing import Annotated

from msgspec import Meta, Struct

from rayqc.datasets.model import Dataset
from rayqc.datasets.signals.contract import Contract
from rayqc.datasets.signals.resolve import named_camera
from rayqc.extras.installed import required

DEFAULT_LOCAL_MODEL = "google/siglip2-base-patch16-224"


class InstructionSettings(Struct):
    local_model: str | None = None
    # The lake records the settings, so a URL may hold no password or signed query.
    endpoint: Annotated[str, Meta(pattern=r"^https?://[^@?\s]+$")] | None = None
    models: Annotated[list[str], Meta(max_length=9)] = []
    api_key_variable: Annotated[str, Meta(pattern=r"^[A-Z_][A-Z0-9_]{0,63}$")] | None = None
    camera: str | None = None
    frames: Annotated[int, Meta(ge=1, le=32)] = 6
    clip_s: Annotated[float, Meta(ge=1, le=86_400)] = 20
    max_calls: Annotated[int, Meta(ge=0)] = 200
    parallel_calls: Annotated[int, Meta(ge=1, le=256)] = 4
    timeout_s: Annotated[float, Meta(ge=1, le=3600)] = 120

    @property
    def image_text_model(self) -> str | None:
        return self.local_model or (None if self.endpoint else DEFAULT_LOCAL_MODEL)


def resolve_camera(dataset: Dataset, contract: Contract, stated: InstructionSettings) -> str | None:
    """Unless it is stated, the camera that sees most of the scene: one that is filmed, and by its name on no wrist."""
    if stated.endpoint or stated.models:
        required(stated.endpoint, "instruction", 'endpoint = "https://HOST/v1"')
        required(stated.models, "instruction", 'models = ["NAME"]')
    if stated.camera:
        return named_camera(stated.camera, dataset, "instruction.camera")
    filmed = {clip.camera for clip in dataset.clips if clip.is_present}
    wrists = {arm.camera for arm in contract.arms}
    cameras = [camera.key for camera in dataset.cameras if camera.key in filmed and not camera.is_depth]
    return min(cameras, key=lambda camera: camera in wrists, default=None)
