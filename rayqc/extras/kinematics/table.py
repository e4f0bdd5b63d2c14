"""The row and the records of the table `kinematics`."""

from collections.abc import Iterator
from math import nan

from msgspec import Struct

from rayqc.datasets.model import Source
from rayqc.datasets.rows import read_episodes
from rayqc.extras.configured import SubjectWithExtras
from rayqc.extras.kinematics.chains import identity_of, urdf_texts
from rayqc.extras.kinematics.settings import Chain, Reading
from rayqc.measure.table import RowsRecord, Table, Values, data_files, evenly, file_cost_s, key_of
from rayqc.storage.tables import Float32

_EPISODES_FITTED = 15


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


class KinematicsRecord(RowsRecord, gc=False):
    chain: Chain
    urdf_text: str
    fitted: Reading
    """The reading that fits the dataset, with the usual error under the stated one and under this."""
    stated_error_m: float = nan
    fitted_error_m: float = nan


def _fitted_episodes(source: Source) -> dict[int, str]:
    paths = {e.episode_index: e.data_path for e in source.dataset.episodes if e.data_path in source.files}
    return {number: paths[number] or "" for number in evenly(list(paths), _EPISODES_FITTED)}


def _plan(subject: SubjectWithExtras) -> Iterator[KinematicsRecord]:
    source, chains = subject.source, subject.extras.chains
    if not chains:
        return
    from rayqc.extras.kinematics.robot import Arm

    texts = urdf_texts(chains)
    for chain in chains:
        # Refuses, before any work, what could only fail in a worker.
        Arm(chain, texts[chain.urdf])
    fitted_on = [(number, source.files[path].identity) for number, path in _fitted_episodes(source).items()]
    identities = [key_of(identity_of(chain, texts), fitted_on) for chain in chains]
    for path, owner in data_files(source):
        for chain, identity in zip(chains, identities, strict=True):
            yield KinematicsRecord(
                TABLE.name, TABLE.key(source, path, owner, identity), path, source.files[path],
                5 * file_cost_s(source, path), source.dataset.fps, owner, chain, texts[chain.urdf], chain.reading,
            )  # fmt: skip


def _fit_arms(source: Source, records: list[KinematicsRecord]) -> None:
    """Once for the dataset."""
    from rayqc.extras.kinematics.measurer import fit_dataset

    fits, episodes = {}, _fitted_episodes(source)
    for record in records:
        if record.chain.arm not in fits:
            tables = (rows for _, rows in read_episodes(source, episodes, dict.fromkeys(episodes.values())))
            fits[record.chain.arm] = fit_dataset(record.chain, record.urdf_text, tables)
        record.fitted, record.stated_error_m, record.fitted_error_m = fits[record.chain.arm]


TABLE = Table("kinematics", KinematicsRow, 1, _plan, "rayqc.extras.kinematics.measurer:measure_kinematics", _fit_arms)
