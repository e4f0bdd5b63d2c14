"""What a user asks of an exported dataset."""

from msgspec import Struct

from rayqc.errors import RayqcError


class Options(Struct, frozen=True):
    whole: bool = False
    salvage: bool = False
    trim_idle: bool = False
    validation: float | None = None
    repair: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.whole and (self.salvage or self.trim_idle):
            raise RayqcError("--whole cuts nothing, so it cannot go with --salvage or --trim-idle.")
        if self.validation is not None and not 0 < self.validation < 1:
            raise RayqcError(f"--validation is {self.validation:g}; expected a share between 0 and 1, such as 0.1.")
