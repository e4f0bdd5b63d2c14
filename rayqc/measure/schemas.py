"""The rows of each measured table, and the version of the code that fills it."""

from typing import NamedTuple

from msgspec import Struct

from rayqc.storage.tables import Float32


class FrameRow(Struct):
    record_key: int
    clip_id: int
    episode_index: int
    video_path: str
    frame_index: int
    timestamp_ns: int
    end_ns: int
    is_surplus: bool
    """The frame lies after the episode's last row."""
    mean_gray: float
    black_ratio: float
    bright_ratio: float
    lap_var: float
    tenengrad: float
    mad: float | None
    changed_ratio: float | None
    gray_step: Float32 | None
    """The change of mean_gray since the previous frame."""


MEASURED_COLUMNS = FrameRow.__struct_fields__[FrameRow.__struct_fields__.index("mean_gray") :]
"""What the meter writes, in its order. A new per-frame measurement is a field above and a value there."""


class Run(Struct):
    """`count` evenly spaced values."""

    position: int
    first: int
    step: int
    count: int


class ContainerRow(Struct):
    record_key: int
    path: str
    size_bytes: int
    codec: str
    pixel_format: str | None
    width: int
    height: int
    tick_s: float
    average_fps: float | None
    usual_step_s: float
    declared_frames: int | None
    declared_duration_s: float | None
    indexed_frames: int
    stored_frames: int
    pts: list[Run]
    keyframes: list[Run]


class Table(NamedTuple):
    row: type
    version: int
    """Raised when a stored value changes meaning or a column is added; a check then measures again."""
    partitions: tuple[str, ...] = ("dataset",)
    is_small: bool = True


TABLES = {
    "frames": Table(FrameRow, 1, ("dataset", "camera"), is_small=False),
    "containers": Table(ContainerRow, 1),
}
