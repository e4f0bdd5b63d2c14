"""Measures an arm's logged poses against forward kinematics, and its joints against their limits."""

from collections.abc import Iterable

import msgspec
import numpy as np
import pyarrow as pa

from rayqc.datasets.rows import Chunk, RowFile
from rayqc.datasets.signals.series import columns_of, gather
from rayqc.extras.kinematics.correction import EXACT_M, Sample, explain, predicted_poses, usual_error
from rayqc.extras.kinematics.robot import Arm, logged_poses
from rayqc.extras.kinematics.settings import Chain, Reading
from rayqc.extras.kinematics.table import KinematicsRecord, KinematicsRow
from rayqc.extras.kinematics.transforms import Array, differences
from rayqc.measure import segments
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import arrow_schema

_SCHEMA = arrow_schema(KinematicsRow)
_ROWS_FITTED = 300
_MOST_CHANGES_IN_A_DATASET, _MOST_CHANGES_IN_AN_EPISODE = 4, 1


def _values(rows: pa.Table, chain: Chain) -> Array:
    """Rows by joints, then the pose's values."""
    return gather(rows, chain.joints + (chain.pose.dimensions if chain.pose else [])).T.astype(np.float64)


def _sample(episodes: Iterable[Array], chain: Chain) -> Sample | None:
    whole = [rows for values in episodes if len(rows := values[np.isfinite(values).all(1)])]
    if not whole or not chain.pose:
        return None
    thinned = [rows[:: -(-len(rows) * len(whole) // _ROWS_FITTED)] for rows in whole]
    joints, poses = np.hsplit(np.concatenate(thinned), [len(chain.joints)])
    return Sample(joints, poses, np.cumsum([0, *map(len, thinned[:-1])]))


def fit_dataset(chain: Chain, urdf_text: str, episodes: Iterable[pa.Table]) -> tuple[Reading, float, float]:
    """The reading that fits most of these episodes, and their usual error before and after it."""
    arm, sample = Arm(chain, urdf_text), _sample((_values(rows, chain) for rows in episodes), chain)
    if sample is None:
        return chain.reading, np.nan, np.nan
    fitted = explain(arm, sample, chain.reading, _MOST_CHANGES_IN_A_DATASET)
    return fitted, usual_error(arm, sample, chain.reading), usual_error(arm, sample, fitted)


def measure_kinematics(file: FileReader, record: KinematicsRecord) -> pa.Table:
    rows, chain = RowFile(file, record.default_episode), record.chain
    arm = Arm(chain, record.urdf_text)
    columns = columns_of(chain.joints + (chain.pose.dimensions if chain.pose else []), rows)
    with np.errstate(all="ignore"):
        tables = [_measure(arm, chunk, record) for chunk in rows.chunks(columns or rows.schema.names[:1])]
    return pa.concat_tables([_SCHEMA.empty_table(), *tables])


def _measure(arm: Arm, chunk: Chunk, record: KinematicsRecord) -> pa.Table:
    chain, reading, firsts = record.chain, record.fitted, chunk.starts[:-1]
    values = _values(chunk.table, chain)
    joints, poses = np.hsplit(values, [len(chain.joints)])
    columns = {
        "record_key": record.key,
        "episode_index": chunk.episodes,
        "arm": chain.arm,
        "fitted": msgspec.to_builtins(reading),
        "stated_error_m": np.full(len(firsts), record.stated_error_m),
        "fitted_error_m": np.full(len(firsts), record.fitted_error_m),
        "joints": _limits(arm, arm.angles(joints, reading), chunk, chain),
    }
    if chain.pose:
        predicted = predicted_poses(arm, joints, reading)
        distance, angle = differences(predicted, logged_poses(poses, reading))
        steps = np.array(differences(predicted, np.roll(predicted, 1, axis=0))) * (chunk.row_numbers > 0)
        series = {
            "position_error_m": distance,
            "rotation_error_deg": np.degrees(angle),
            "position_step_m": steps[0],
            "rotation_step_deg": np.degrees(steps[1]),
        }
        columns |= {
            name: segments.lists(chunk.lengths, segments.to_arrow(errors, pa.float32()))
            for name, errors in series.items()
        }
        own = [_own_reading(arm, rows, record, off) for rows, off in _by_episode(chunk, values, distance, angle)]
        columns["own_fitted"] = pa.array(msgspec.to_builtins(own), _SCHEMA.field("own_fitted").type)
    return segments.table(_SCHEMA, len(firsts), columns)


def _by_episode(chunk: Chunk, values: Array, distance: Array, angle: Array) -> Iterable[tuple[Array, float]]:
    """Each episode's rows and mean error."""
    errors = np.add.reduceat(np.nan_to_num(distance) + np.nan_to_num(angle) / 10, chunk.starts[:-1]) / chunk.lengths
    return zip(np.split(values, chunk.starts[1:-1]), errors.tolist(), strict=True)


def _own_reading(arm: Arm, rows: Array, record: KinematicsRecord, error_m: float) -> Reading | None:
    """What explains an episode that the dataset's reading does not."""
    if not error_m > 4 * max(record.fitted_error_m, EXACT_M) or not (sample := _sample([rows], record.chain)):
        return None
    own = explain(arm, sample, record.fitted, _MOST_CHANGES_IN_AN_EPISODE)
    return None if own == record.fitted else own


def _limits(arm: Arm, angles: Array, chunk: Chunk, chain: Chain) -> pa.Array:
    kind = _SCHEMA.field("joints").type.value_type
    joints: list[pa.Array] = []
    for name, dimension, series, (lower, upper) in zip(arm.names, chain.joints, angles.T, arm.limits.T, strict=True):
        excess = np.fmax(lower - series, series - upper)
        fields = {
            "name": name,
            "dimension": f"{dimension.feature}[{dimension.name}]",
            "is_turning": bool(arm.is_turning[len(joints)]),
            "excess": np.fmax.reduceat(excess, chunk.starts[:-1]),
            "first_row": segments.first_where(excess > 0, chunk.starts),
            "last_row": segments.last_where(excess > 0, chunk.starts),
        }
        joints.append(segments.structs(kind, len(chunk.episodes), fields))
    return segments.zipped(kind, len(chunk.episodes), joints)
