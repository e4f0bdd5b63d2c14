"""What repairs change in one episode."""

from importlib import import_module

import msgspec
from msgspec import Struct

from rayqc.errors import RayqcError


class Rescaling(Struct):
    feature: str
    index: int
    factor: float = 1.0
    offset: float = 0.0
    """Added after the factor."""


class Edits(Struct):
    """Cameras go by the key that they were recorded under, as findings name them."""

    exported_as: dict[str, str] = {}
    lags: dict[str, int] = {}
    """Row r takes the picture of row r + lag."""
    exchanged_channels: list[str] = []
    rescalings: list[Rescaling] = []

    def recorded_as(self, camera: str) -> str:
        return next((key for key, exported in self.exported_as.items() if exported == camera), camera)


def apply_repair(edits: Edits, name: str, rule: str, camera: str | None, arguments: str) -> None:
    """Each repair's file has a struct `Repair`, whose fields are the JSON `arguments`."""
    kind = import_module(f"rayqc.outputs.export.repairs.{name}").Repair
    try:
        msgspec.json.decode(arguments, type=kind).apply(edits, camera or "")
    except msgspec.DecodeError as error:
        raise RayqcError(f"The rule {rule} gives a repair that {name} cannot take: {error}.") from error
