"""Gives each row the picture that was taken with it."""

from msgspec import Struct

from rayqc.outputs.export.repairs.edits import Edits


class Repair(Struct, forbid_unknown_fields=True):
    frames: int
    """How far the picture is behind the rows."""

    def apply(self, edits: Edits, camera: str) -> None:
        edits.lags[camera] = self.frames
