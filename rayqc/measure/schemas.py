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
    frame_end_ns: int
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
    base_fps: float | None
    """FFmpeg's guess at the rate of the grid that all frames lie on."""
    usual_step_s: float
    declared_frames: int | None
    declared_duration_s: float | None
    indexed_frames: int
    stored_frames: int
    pts: list[Run]
    keyframes: list[Run]


class Column(Struct):
    name: str
    type: str
    """Of the values inside any lists."""
    depth: int
    is_too_wide: bool


Values = list[Float32 | None] | None


class FeatureSummary(Struct):
    name: str
    min_width: int
    """-1 if a row is null."""
    max_width: int
    bad_rows: int
    """Rows that hold a null, NaN or infinity. The statistics, one for each dimension, leave those values out."""
    first_bad_row: int | None
    last_bad_row: int | None
    first_bad_dimension: int | None
    min: Values
    q01: Values
    q10: Values
    q50: Values
    q90: Values
    q99: Values
    max: Values
    mean: Values
    std: Values


class EpisodeRow(Struct):
    """The rows that one data file holds of one episode. A break is the first row that is out of sequence."""

    record_key: int
    path: str
    columns: list[Column]
    episode_index: int
    first_row: int
    rows: int
    is_contiguous: bool
    frame_break_row: int | None
    frame_break_value: float | None
    first_index: int | None
    index_break_row: int | None
    index_break_value: float | None
    has_timestamps: bool | None
    first_s: float | None
    last_s: float | None
    min_step_s: float | None
    max_step_s: float | None
    max_grid_error_s: float | None
    """How far a timestamp lies from row / fps, once the loader has made it a float32. Null if one is not finite."""
    timestamps: list[float | None] | None
    """Null where they are LeRobot's own, row / fps."""
    task_indexes: list[int] | None
    features: list[FeatureSummary]


class StoredStatisticsRow(Struct):
    record_key: int
    episode_index: int | None
    feature: str
    min: Values
    max: Values
    mean: Values
    std: Values


class Table(NamedTuple):
    row: type
    version: int
    """Raised when a stored value changes meaning or a column is added; a check then measures again."""
    partitions: tuple[str, ...] = ("dataset",)
    is_small: bool = True


TABLES = {
    "frames": Table(FrameRow, 1, ("dataset", "camera"), is_small=False),
    "containers": Table(ContainerRow, 1),
    "rows": Table(EpisodeRow, 1),
    "statistics": Table(StoredStatisticsRow, 1),
}
