"""Corrects the unit, zero or sign of some dimensions."""

from msgspec import Struct

from rayqc.outputs.export.repairs.edits import Edits, Rescaling


class Repair(Struct, forbid_unknown_fields=True):
    dimensions: list[Rescaling]

    def apply(self, edits: Edits, camera: str) -> None:
        # The findings on a state and on its action give the same conversion, which applies once.
        edits.rescalings += [each for each in self.dimensions if each not in edits.rescalings]
