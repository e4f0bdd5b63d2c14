"""Exchanges red and blue in a camera's pictures."""

from msgspec import Struct

from rayqc.outputs.export.repairs.edits import Edits


class Repair(Struct, forbid_unknown_fields=True):
    def apply(self, edits: Edits, camera: str) -> None:
        edits.exchanged_channels.append(camera)
