"""Whether datasets can become one, and how their joints line up."""

from collections.abc import Sequence

from rayqc.datasets.lerobot.statistics import relative_chunk_size
from rayqc.datasets.model import BOOKKEEPING_COLUMNS, Feature
from rayqc.errors import RayqcError
from rayqc.judging.session import Session
from rayqc.outputs.export.dataset.origin import Origin

SUBTASKS = "meta/subtasks.parquet"

_OTHER_UNITS = """
    select feature, arg_min(dataset, size) as small, arg_max(dataset, size) as large, max(size) / min(size) as factor
    from (
        select dataset, feature, median(magnitude) as size, extreme_value.min_unit_factor(dataset) as limit_factor
        from episode_scales
        where dataset in ?
        group by dataset, feature
    )
    where size > 0
    group by feature
    having factor >= min(limit_factor)
"""


def refuse_unlike(session: Session, origins: Sequence[Origin]) -> None:
    first, *others = origins
    for other in others:
        ours, theirs = _traits(first), _traits(other)
        for name in ours | theirs:
            if ours.get(name) != theirs.get(name):
                is_one_camera = (name in first.cameras) != (name in other.cameras)
                raise RayqcError(
                    f"Cannot merge: {name} is {ours.get(name, 'absent')} in {first.name} "
                    f"and {theirs.get(name, 'absent')} in {other.name}."
                    + " To leave a camera out, set [cameras.NAME] ignored = true."
                    * is_one_camera
                )
        if _subtasks(first) != _subtasks(other):
            raise RayqcError(
                f"Cannot merge: subtask_index has another {SUBTASKS} in {first.name} than in {other.name}."
            )
    for row in session.rows(_OTHER_UNITS, [[origin.name for origin in origins]]) if others else []:
        raise RayqcError(
            f"Cannot merge: {row['feature']} is {row['factor']:.3g} times as large in {row['large']} "
            f"as in {row['small']}, so their units differ."
        )


def _traits(origin: Origin) -> dict[str, str]:
    chunk = relative_chunk_size(origin.statistics, origin.dataset)
    traits = {
        "fps": f"{origin.dataset.fps:g}",
        "action in meta/stats.json": f"relative over {chunk} steps" if chunk else "absolute",
    }
    for feature in origin.dataset.features:
        if feature.key in origin.cameras:
            unit = f" of depth in {origin.depth_coding(feature.key)}" if feature.is_depth else ""
            traits[feature.key] = f"a {feature.width}x{feature.height} {feature.dtype}{unit}"
        elif not feature.is_camera and feature.key not in BOOKKEEPING_COLUMNS:
            traits[feature.key] = f"of shape {feature.shape or [1]}"
    return traits


def _subtasks(origin: Origin) -> object:
    table = origin.metadata.parquet(SUBTASKS) if SUBTASKS in origin.source.files else None
    return None if table is None else table.to_pylist()


def joint_orders(first: Origin, other: Origin) -> dict[str, list[int]]:
    """For each vector that `other` orders differently: where it keeps each of the first dataset's dimensions."""
    theirs = {feature.key: feature for feature in other.dataset.features}
    orders = {}
    for feature in first.dataset.features:
        if feature.is_camera or feature.key not in theirs or len(feature.shape or []) != 1 or feature.shape == [1]:
            continue
        wanted, given = _names(feature), _names(theirs[feature.key])
        if wanted == given:
            continue
        if sorted(wanted) != sorted(given) or [len(set(wanted))] != feature.shape:
            ours, others = (", ".join(each.names or ["none"]) for each in (feature, theirs[feature.key]))
            raise RayqcError(
                f"Cannot merge: the names of {feature.key} do not match. "
                f"{first.name} has {ours}; {other.name} has {others}."
            )
        orders[feature.key] = [given.index(name) for name in wanted]
    return orders


def _names(feature: Feature) -> list[str]:
    return [name.strip().casefold() for name in feature.names or []]
