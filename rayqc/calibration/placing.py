"""Decides where a fault goes when the user leaves that open."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from rayqc.calibration.faults import GRIPPER_KINDS, KINDS, ONE_ROW_KINDS, TWO_CAMERA_KINDS, Fault
from rayqc.datasets.model import Dataset, Episode
from rayqc.datasets.signals.contract import Contract, Dimension
from rayqc.datasets.signals.resolve import select
from rayqc.errors import RayqcError

_BRIEF_S = 2


class Request(Struct):
    kind: str
    start: int | None
    end: int | None
    strength: float | None
    dimension: str | None


def place(
    request: Request, dataset: Dataset, contract: Contract, episode: Episode, cameras: list[str], seed: int
) -> list[Fault]:
    kind, length = KINDS[request.kind], episode.length or 0
    random = np.random.default_rng([seed, abs(episode.episode_index)])
    frames = 1 if request.kind in ONE_ROW_KINDS else min(round(_BRIEF_S * dataset.fps), max(length // 2, 1))
    start = request.start
    if start is None:
        is_midway = kind.is_brief or request.kind in ("step", "joined")
        start = int((length - frames) * random.uniform(0.25, 0.75)) if is_midway else 0
    end = request.end if request.end is not None else min(start + frames, length) if kind.is_brief else length
    if not 0 <= start < end <= length:
        raise RayqcError(f"Frames [{start}, {end}) are not within episode {episode.episode_index}, which has {length}.")
    fault = Fault(
        request.kind,
        episode.episode_index,
        None,
        start,
        end,
        kind.strength if request.strength is None else request.strength,
    )

    if request.kind in TWO_CAMERA_KINDS:
        pair = cameras if len(cameras) == 2 else [arm.camera for arm in contract.arms if arm.camera]
        if len(pair) != 2:
            raise RayqcError("Name the two cameras with --cameras.")
        fault.camera, fault.other_camera = pair
    elif kind.target == "episode":
        fault.other_episode = _other_episode(dataset, episode, end - start)
    elif kind.target == "listing":
        if (start, end) != (0, length) or (request.kind != "task" and fault.amount < 1):
            raise RayqcError(f"'{request.kind}' takes a whole episode, and a --strength of 1 or more.")
        fault.other_episode = _of_another_task(dataset, episode, random) if request.kind == "task" else None
    elif kind.target in ("camera", "file"):
        if not cameras:
            raise RayqcError(f"{dataset.source} has no video to plant '{request.kind}' in.")
        fault.camera = cameras[0 if kind.target == "file" else random.integers(len(cameras))]
        fault.other_episode = _other_episode(dataset, episode, end - start) if request.kind == "leftover" else None
    else:
        choices = _dimensions(request, contract)
        if request.kind == "no-grasp":
            grippers = [(replace(fault, feature=each.feature, dimension=each.index), each) for each in choices]
            return [each for own, gripper in grippers for each in (own, *_on_actions(own, gripper, contract))]
        chosen = choices[random.integers(len(choices))]
        is_whole_feature = request.dimension is None and request.kind in ("degrees", "action-shift", "filler", "factor")
        fault.feature, fault.dimension = chosen.feature, None if is_whole_feature else chosen.index
        return [fault, *_on_actions(fault, chosen, contract)] if kind.target == "joint" else [fault]
    return [fault]


def _on_actions(fault: Fault, state: Dimension, contract: Contract) -> list[Fault]:
    """A joint's speed has no zero."""
    return [
        replace(fault, feature=action.feature, dimension=action.index)
        for action in contract.dimensions
        if action.drives == state.id and not (fault.kind == "zero" and action.kind in ("delta", "velocity"))
    ]


def _other_episode(dataset: Dataset, episode: Episode, rows: int) -> int:
    for other in dataset.episodes:
        if other is not episode and (other.length or 0) >= rows:
            return other.episode_index
    raise RayqcError(f"No other episode is long enough to fill {rows} rows of episode {episode.episode_index}.")


def _of_another_task(dataset: Dataset, episode: Episode, random: np.random.Generator) -> int:
    others = {
        other.tasks[0]: other.episode_index
        for other in dataset.episodes
        if other.tasks[:1] not in ([], episode.tasks[:1])
    }
    if not others:
        raise RayqcError(f"{dataset.source} has no other task to give episode {episode.episode_index}.")
    return int(random.choice(list(others.values())))


def _dimensions(request: Request, contract: Contract) -> list[Dimension]:
    side = "action" if KINDS[request.kind].target == "action" else "state"
    own = [dimension for dimension in contract.dimensions if dimension.side == side]
    role = "gripper" if request.kind in GRIPPER_KINDS else "joint"
    choices = select(request.dimension, own, "--dimension") if request.dimension else [d for d in own if d.role == role]
    if request.kind == "order":
        places = {(d.feature, d.index, d.role) for d in own}
        choices = [d for d in choices if (d.feature, d.index + 1, d.role) in places]
    if not choices:
        raise RayqcError(f"There is no {side} {role} to plant '{request.kind}' in.")
    return choices
