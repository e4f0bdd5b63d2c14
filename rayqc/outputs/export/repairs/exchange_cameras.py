"""Gives cameras each other's keys."""

from msgspec import Struct

from rayqc.outputs.export.repairs.edits import Edits


class Repair(Struct, forbid_unknown_fields=True):
    cameras: list[str]
    """The footage of each goes under the next one's key, and the last one's under the first."""

    def apply(self, edits: Edits, camera: str) -> None:
        edits.exported_as |= zip(self.cameras, self.cameras[1:] + self.cameras[:1], strict=True)
