"""The rows of each measured table, and the version of the code that fills it."""

from typing import NamedTuple

from msgspec import Struct

from rayqc.contract.geometry import Reading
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
    edge_sharpness: Float32
    """The share of the strongest edge's rise that happens within one pixel, at 640 wide."""
    edge_strength: Float32
    """That rise, in gray levels."""
    warmth: Float32
    """The root mean square of how far red exceeds blue; `coolness` is the reverse."""
    coolness: Float32
    peak_gray: Float32
    """The brightest block of the thumbnail; `contrast` is the standard deviation of its blocks."""
    contrast: Float32
    block_mad: Float32 | None
    """The mean change of a block since the previous frame; `block_change` is the largest."""
    block_change: Float32 | None
    shift_x: Float32 | None
    """How far the picture moved, in widths. `shift_fit` is the share of the change that this explains."""
    shift_y: Float32 | None
    shift_fit: Float32 | None
    block_mad_two_back: Float32 | None
    fingerprint: int | None
    is_keyframe: bool
    gray_step: Float32 | None
    """The change of mean_gray since the previous frame. Stored so that SQL need not sort frames to find it."""
    lap_var_ratio: Float32 | None
    """lap_var over the previous frame's, likewise."""
    edge_sharpness_ratio: Float32 | None


_FIELDS = FrameRow.__struct_fields__
MEASURED_COLUMNS = _FIELDS[_FIELDS.index("mean_gray") : _FIELDS.index("gray_step")]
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


class DimensionShape(Struct):
    """One dimension of the contract in one episode, without its masked rows."""

    id: int
    valid_rows: int
    levels: int
    """How many different values it takes."""
    low: Float32 | None
    q01: Float32 | None
    q50: Float32 | None
    q99: Float32 | None
    high: Float32 | None
    low_row: int
    high_row: int
    span: Float32
    """Its range once unwrapped and rid of spikes."""
    changes: int
    travel: Float32
    largest_step: Float32
    still_rows: int
    wraps: int
    wrap_row: int


class Event(Struct):
    """A candidate spike or jump. `kink` is its second difference, and `context` the largest one around it."""

    id: int
    is_spike: bool
    row: int
    end_row: int
    size: Float32
    kink: Float32
    context: Float32


class Fit(Struct):
    lag: int | None
    correlation: Float32 | None
    opposite_correlation: Float32 | None
    agreement: Float32 | None
    moving_rows: int | None


class Pair(Struct):
    """An action against the state that it drives, read as a target position and as a rate."""

    id: int
    as_position: Fit
    as_rate: Fit
    curve: Values
    """The better reading's correlation at each lag, with lag 0 in the middle."""
    rate_span: Float32
    same_row_error: Float32 | None
    next_row_error: Float32 | None


class Stall(Struct):
    """Rows in which a state repeats one value while the action `id` asks for a move."""

    id: int
    row: int
    end_row: int
    value: Float32
    exit_step: Float32 | None
    inner_position: Float32
    """How far the action goes without the ends of the run, read as a position or as a rate; and with them."""
    inner_rate: Float32
    whole_position: Float32
    whole_rate: Float32


class ArmMotion(Struct):
    arm: str
    brisk_speed: Float32


class GripperEvent(Struct):
    id: int
    row: int
    end_row: int
    size: Float32


class Mark(Struct):
    mark: int
    row: int


class SignalRow(Struct):
    record_key: int
    episode_index: int
    rows: int
    next_state_columns: list[str]
    dimensions: list[DimensionShape]
    events: list[Event]
    pairs: list[Pair]
    stalls: list[Stall]
    arms: list[ArmMotion]
    """Their long series are columns of their own, because a nested column is read whole."""
    speeds: list[list[Float32]]
    """For each arm and row, the length of the joints' step from the row before."""
    sampled_rows: list[int]
    swings: list[list[list[Float32]]]
    """For each arm, joint and sampled row: how its signed step has changed, as `picture_series` has it for shifts."""
    gripper_events: list[GripperEvent]
    marks: list[Mark]


class StoredStatisticsRow(Struct):
    record_key: int
    episode_index: int | None
    feature: str
    min: Values
    max: Values
    mean: Values
    std: Values


class JointLimit(Struct):
    name: str
    dimension: str
    is_turning: bool
    excess: Float32 | None
    """How far the joint goes past a limit, in radians or metres; negative if it stays within."""
    first_row: int | None
    last_row: int | None


class KinematicsRow(Struct):
    """One arm in one episode. The errors are those that remain under `fitted`, the reading that fits the dataset."""

    record_key: int
    episode_index: int
    arm: str
    fitted: Reading
    stated_error_m: float | None
    fitted_error_m: float | None
    own_fitted: Reading | None
    """Another reading, where one explains this episode alone."""
    joints: list[JointLimit]
    position_error_m: Values
    rotation_error_deg: Values
    position_step_m: Values
    rotation_step_deg: Values


class Outline(Struct):
    x: list[Float32]
    y: list[Float32]


class OverlapRow(Struct):
    """One sampled frame. `refined_pose` is the camera pose that fits its episode best."""

    record_key: int
    episode_index: int
    camera: str
    frame_index: int
    iou: float
    refined_iou: float
    refined_pose: list[float]
    camera_move_m: float
    camera_turn_deg: float
    drawn: list[Outline]
    seen: list[Outline]


class AnswerRow(Struct):
    """One model's answer on one subtask. It is all null if it was no use."""

    record_key: int
    episode_index: int
    start_frame: int
    end_frame: int
    model: str
    verdict: str | None
    objects: str | None
    action: str | None
    step_order: str | None


class Table(NamedTuple):
    row: type
    version: int
    """Raised when a stored value changes meaning or a column is added; a check then measures again."""
    partitions: tuple[str, ...] = ("dataset",)
    is_small: bool = True
    is_paid_for: bool = False
    """Its records stay in the lake when no catalog asks for them, so that they are never bought twice."""


TABLES = {
    "frames": Table(FrameRow, 1, ("dataset", "camera"), is_small=False),
    "containers": Table(ContainerRow, 1),
    "rows": Table(EpisodeRow, 1),
    "signals": Table(SignalRow, 1),
    "statistics": Table(StoredStatisticsRow, 1),
    "kinematics": Table(KinematicsRow, 1),
    "overlaps": Table(OverlapRow, 1),
    "answers": Table(AnswerRow, 1, is_paid_for=True),
}
