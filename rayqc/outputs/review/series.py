"""Loads what the plots of some episodes are drawn from: measurements from the lake, and joints from the source."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

import msgspec
import numpy as np
from msgspec import Struct

from rayqc.datasets.model import Source
from rayqc.datasets.rows import read_episodes, scalars
from rayqc.datasets.signals.contract import Dimension
from rayqc.datasets.signals.series import gather
from rayqc.errors import StorageError
from rayqc.judging.relations import one_of, stored_table
from rayqc.judging.session import Session
from rayqc.lake.sources import is_as_audited
from rayqc.outputs.review.plots import Values

METRICS = {
    name: name
    for name in (
        *("black_ratio", "bright_ratio", "peak_gray", "mean_gray", "lap_var", "edge_sharpness", "edge_strength"),
        *("mad", "block_mad", "block_mad_two_back", "block_change", "seam", "warmth", "coolness"),
    )
} | {"gray_step": "abs(gray_step)", "two_back_share": "block_mad_two_back / nullif(block_mad, 0)"}
"""The SQL of each, over `picture_frames`."""


class Gauge(Struct):
    """A row of the view `gauges`."""

    rule: str
    variant: str | None
    metric: str
    is_low_bad: bool
    threshold: float
    basis: str


class Joint(Struct):
    dimension: Dimension
    usual_range: tuple[float | None, float | None]
    values: Values

    @property
    def label(self) -> str:
        return f"{self.dimension.feature}[{self.dimension.name}]"


class Series(Struct):
    length: int
    fps: float
    metrics: dict[str, dict[str, Values]] = {}
    """By camera."""
    gauges: dict[str, list[Gauge]] = {}
    speeds: dict[str, Values] = {}
    """By arm."""
    joints: list[Joint] = []
    steps_s: Values | None = None
    """From the row before, by the timestamps."""


_DIMENSIONS = """
    select contract.* replace (told.kind as kind), low, high
    from contract
    join signal_contract as told using (dataset, id)
    where dataset = ?
    order by id
"""


def load_series(session: Session, source: Source, episodes: Sequence[int]) -> dict[int, Series]:
    name, chosen = source.dataset.name, f"dataset = ? and {one_of(episodes)}"
    listed = session.rows(f"select episode_index, length, data_path from episodes where {chosen}", [name])
    loaded = {row["episode_index"]: Series(max(row["length"] or 0, 0), source.dataset.fps) for row in listed}
    _add_metrics(session, name, loaded)
    for row in session.rows(f"from gauges where {chosen} order by rank", [name]):
        loaded[row["episode_index"]].gauges.setdefault(row["camera"], []).append(msgspec.convert(row, Gauge))
    arms = f"select episode_index, unnest(arms).arm as arm, unnest(speeds) as speed from stored_signals where {chosen}"
    for row in session.rows(arms, [name]):
        loaded[row["episode_index"]].speeds[row["arm"]] = np.array(row["speed"], np.float32) * source.dataset.fps
    with suppress(StorageError, OSError):
        _add_rows(session, source, {row["data_path"] for row in listed}, loaded)
    return loaded


def _add_metrics(session: Session, dataset: str, loaded: dict[int, Series]) -> None:
    chosen, snapshot = f"dataset = $1 and {one_of(loaded)}", session.snapshot
    keys = session.table(f"select record_key from records where {chosen}", [dataset])[0].to_pylist()
    frames = stored_table(snapshot, "frames", keys + [key for each in snapshot.stand_ins for key in each.earlier_keys])
    columns = ", ".join(f"({sql})::float as {name}" for name, sql in METRICS.items())
    table = session.table(
        f"""
        select episode_index, camera, frame_index, {columns} from ({frames})
        where {chosen} and not is_surplus and not is_ignored(dataset, camera)
        order by episode_index, camera, frame_index
        """,
        [dataset],
    )
    numbers, cameras, rows = (column.to_numpy() for column in table.columns[:3])
    measured = np.array([table[name].to_numpy() for name in METRICS], np.float32)
    changes = np.flatnonzero((numbers[1:] != numbers[:-1]) | (cameras[1:] != cameras[:-1])) + 1
    for start, end in pairwise([0, *changes, len(rows)] if len(rows) else []):
        by_row = np.full((len(METRICS), rows[end - 1] + 1), np.nan, np.float32)
        by_row[:, rows[start:end]] = measured[:, start:end]
        loaded[numbers[start]].metrics[cameras[start]] = dict(zip(METRICS, by_row, strict=True))


def _add_rows(session: Session, source: Source, pointed_to: set[str | None], loaded: dict[int, Series]) -> None:
    contract = session.rows(_DIMENSIONS, [source.dataset.name])
    dimensions = msgspec.convert(contract, list[Dimension])
    paths = [path for path in source.data_files if path in pointed_to or None in pointed_to]
    audited = (path for path in paths if is_as_audited(source, path))
    columns = [key for each in dimensions for key in (each.feature, each.mask) if key]
    for number, rows in read_episodes(source, loaded, audited, ["timestamp", *columns]):
        if (times := scalars(rows, "timestamp")) is not None:
            loaded[number].steps_s = np.diff(times, prepend=np.nan)
        parts = zip(dimensions, contract, gather(rows, dimensions), strict=True)
        loaded[number].joints = [Joint(each, (row["low"], row["high"]), values) for each, row, values in parts]
