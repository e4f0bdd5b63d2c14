"""The `[measure]` section: what is part of a measurement's definition."""

from typing import Annotated

from msgspec import Meta, Struct

Level = Annotated[int, Meta(ge=0, le=255)]


class Levels(Struct, frozen=True):
    """The pixel levels that are part of a metric's definition. Changing one decodes again."""

    black_level: Level = 20
    bright_level: Level = 245
    change_level: Level = 3
