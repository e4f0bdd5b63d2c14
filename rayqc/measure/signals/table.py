"""The row and the records of the table `signals`."""

from collections.abc import Iterator

from msgspec import Struct

from rayqc.datasets.signals.contract import Dimension
from rayqc.measure.settings import Resolution
from rayqc.measure.table import RowsRecord, Subject, Table, Values, data_files, file_cost_s, key_of
from rayqc.storage.tables import Float32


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
    rest: Float32 | None
    """Its value at the start: in the third row, since the first can be stale."""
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
    next_error_row: int | None
    """The first row in which the action is not the next state, and the end of the last."""
    next_error_end_row: int | None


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


class SignalRecord(RowsRecord, gc=False):
    dimensions: list[Dimension]
    resolution: Resolution


def _plan(subject: Subject) -> Iterator[SignalRecord]:
    source, dimensions, fps = subject.source, subject.contract.dimensions, subject.source.dataset.fps
    resolution = subject.settings.resolution
    # An action's kind, a unit and a name are only for SQL: changing one measures nothing again.
    shape = key_of(
        [
            (d.side, d.feature, d.index, d.role, d.is_angle, d.drives, d.arm, d.mask, d.source_column)
            for d in dimensions
        ],
        [d.id for d in dimensions if d.side == "state" and d.kind == "delta"],
    )
    for path, owner in data_files(source) if dimensions else []:
        key, cost_s = TABLE.key(source, path, fps, owner, shape, resolution), 2 * file_cost_s(source, path)
        yield SignalRecord(TABLE.name, key, path, source.files[path], cost_s, fps, owner, dimensions, resolution)


TABLE = Table("signals", SignalRow, 5, _plan, "rayqc.measure.signals.measurer:measure_signals")
