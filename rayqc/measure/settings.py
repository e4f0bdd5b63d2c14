"""The `[measure]` section: what is part of a measurement's definition. A change measures again."""

from typing import Annotated

from msgspec import Meta, Struct

Level = Annotated[int, Meta(ge=0, le=255)]


class Levels(Struct, frozen=True):
    black_level: int
    bright_level: int
    change_level: int


class Resolution(Struct, frozen=True):
    """What is too slight to be told from a signal's noise. Every event above it is stored."""

    event_contrast: float
    event_share: float
    stall_s: float


class MeasureSettings(Struct):
    black_level: Level = 20
    bright_level: Level = 245
    change_level: Level = 3
    event_contrast: Annotated[float, Meta(ge=0, le=1000)] = 1.5
    event_share: Annotated[float, Meta(ge=0, le=1)] = 0.01
    stall_s: Annotated[float, Meta(ge=0, le=3600)] = 0.1

    @property
    def levels(self) -> Levels:
        return Levels(self.black_level, self.bright_level, self.change_level)

    @property
    def resolution(self) -> Resolution:
        return Resolution(self.event_contrast, self.event_share, self.stall_s)
