"""Resolves the contract of a dataset: what the configuration states, and for the rest what values and names say."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import groupby
from math import prod

from rayqc.datasets.model import Dataset, Feature, Source
from rayqc.datasets.signals import naming
from rayqc.datasets.signals.behaviour import Behaviour
from rayqc.datasets.signals.contract import (
    Arm,
    ArmSettings,
    Contract,
    Dimension,
    Selector,
    SignalSettings,
    SliceSettings,
)
from rayqc.errors import RayqcError, unknown_name
from rayqc.storage.limits import MAX_VECTOR_WIDTH

WHOLE_ROBOT = "robot"
"""The arm of a dataset whose names tell no arms apart."""

# Six motors an arm, of which the last is the gripper, whatever they are called.
_SIX_MOTOR_ARMS = re.compile(r"so[-_]?10[01]|koch", re.IGNORECASE)


class UnfitError(RayqcError):
    """A setting names something that this dataset lacks."""


def resolve(source: Source, signals: SignalSettings, arms: Mapping[str, ArmSettings]) -> Contract:
    dataset = source.dataset
    dimensions: list[Dimension] = []
    for side, selector in (("state", signals.state), ("action", signals.action)):
        for feature in _features(dataset, side, selector):
            dimensions += dimensions_of(dataset, feature, side, len(dimensions))
    states, actions = ([d for d in dimensions if d.side == side] for side in ("state", "action"))
    _pair(states, actions)
    _mark_sixth_motors(dataset, dimensions)
    behaviour = Behaviour.of(source, dimensions)
    _learn(behaviour, states, actions)
    for stated in signals.slices:
        _apply(stated, dataset, dimensions, states)
    moved = states or actions
    has_joints = any(stated.joints is not None for stated in arms.values())
    found = (
        _stated_arms(arms, dataset, moved)
        if has_joints
        else _named_arms(dataset, _without_fixtures(behaviour, moved, actions))
    )
    for name, arm in arms.items():
        _equip(name, arm, found, dataset, moved)
    for action in actions:
        if action.drives is not None:
            driven = dimensions[action.drives]
            action.arm = driven.arm
            action.role = driven.role if action.role == "joint" else action.role
        action.source_column = action.source_column or (
            "hand_source" if action.role in ("hand", "gripper") else "body_source"
        )
    return Contract(signals.robot, dimensions, found)


def _listed(selector: Selector) -> list[str]:
    return [selector] if isinstance(selector, str) else selector


def _features(dataset: Dataset, side: str, selector: Selector | None) -> list[Feature]:
    if selector is None:
        return naming.default_features(dataset.features, side)
    known = {feature.key: feature for feature in dataset.features if not feature.is_camera}
    for key in _listed(selector):
        if key not in known:
            raise UnfitError(f"signals.{side}: {unknown_name('feature', key, known)}")
    return [known[key] for key in _listed(selector)]


def dimensions_of(dataset: Dataset, feature: Feature, side: str, first_id: int) -> list[Dimension]:
    width = prod(feature.shape or [1])
    if not 0 < width <= MAX_VECTOR_WIDTH:
        return []
    # Names of another count than the values fit no value for sure.
    names = list(feature.names or []) if len(feature.names or []) == width else [""] * width
    kinds: list[str | None] = [None] * width
    for part in dataset.slices:
        if part.feature == feature.key and part.end <= width:
            for index in range(part.start, part.end):
                kinds[index] = "delta" if part.is_absolute is False and side == "action" else None
                if re.fullmatch(r"((motor|dim|state|action)_?\d+)?", names[index]):
                    names[index] = f"{part.name}_{index - part.start}"
    times_used = Counter(names)
    masks = (f"{feature.key}{joint}{word}" for joint in "._" for word in ("mask", "valid_mask"))
    mask = next((key for key in masks if any(other.key == key for other in dataset.features)), None)
    dimensions = []
    for index, name in enumerate(names):
        role = naming.role_of(feature.key, name, side)
        # In x, y, z, r, p, y the second y is the yaw.
        name = "yaw" if name == "y" and names[index - 2 : index] == ["r", "p"] else name
        dimensions.append(
            Dimension(
                id=first_id + index,
                side=side,
                feature=feature.key,
                index=index,
                name=name if name and (times_used[name] <= 1 or role == "pose") else str(index),
                role=role,
                is_angle=naming.is_rotation(feature.key, name, role),
                unit=naming.unit_of(name),
                kind=kinds[index] or naming.kind_of(feature.key, name) if side == "action" else None,
                mask=mask,
            )
        )
    return dimensions


def _pair(states: Sequence[Dimension], actions: Sequence[Dimension]) -> None:
    """By name, never by position alone unless neither vector has names and both are as wide."""
    widths = Counter(dimension.feature for dimension in (*states, *actions))

    def key(dimension: Dimension, with_feature: bool) -> tuple[object, ...]:
        is_unnamed = dimension.name.isdecimal()
        feature = naming.gist(dimension.feature) if with_feature or is_unnamed else ()
        return feature, naming.gist(dimension.name), widths[dimension.feature] if is_unnamed else 0

    for with_feature in (True, False):
        times_used = Counter(key(state, with_feature) for state in states)
        by_key = {key(state, with_feature): state.id for state in states if times_used[key(state, with_feature)] == 1}
        for action in actions:
            if action.drives is None:
                action.drives = by_key.get(key(action, with_feature))


def _learn(behaviour: Behaviour, states: Sequence[Dimension], actions: Sequence[Dimension]) -> None:
    for _, group in groupby((*states, *actions), lambda dimension: (dimension.side, dimension.feature)):
        own = list(group)
        for dimension in behaviour.quaternions(own):
            dimension.role = "ignored"
        moving = [dimension for dimension in own if dimension.role in ("joint", "pose", "hand")]
        moving = [d for d in moving if d.side == "state" or (d.drives is None and d.kind is None)]
        if behaviour.are_increments(moving):
            for dimension in moving:
                dimension.kind = "delta"
    for role in ("joint", "pose"):
        unpaired = [action for action in actions if action.drives is None and action.role == role]
        followers = behaviour.followers(unpaired, [d for d in _undriven(states, actions) if d.role == role])
        for action in unpaired:
            action.drives = followers.get(action.id)
    if len(undriven := _undriven(states, actions)) < len(states):
        for state in undriven:
            if state.role == "joint" and state.name.isdecimal() and not state.kind and not behaviour.is_steady(state):
                state.role = "ignored"


def _undriven(states: Sequence[Dimension], actions: Sequence[Dimension]) -> list[Dimension]:
    driven = {action.drives for action in actions}
    return [state for state in states if state.id not in driven]


def _without_fixtures(
    behaviour: Behaviour, moved: Sequence[Dimension], actions: Sequence[Dimension]
) -> list[Dimension]:
    """What never moves and takes no command, such as a camera's mounting, is no part of an arm."""
    driven = {action.drives for action in actions}
    parts = [d for d in moved if d.id in driven or not behaviour.is_constant(d)]
    # A robot that never moves at all keeps its arms, so that it is found to be motionless.
    return parts if any(d.role in ("joint", "pose") for d in parts) else list(moved)


def _mark_sixth_motors(dataset: Dataset, dimensions: Sequence[Dimension]) -> None:
    if _SIX_MOTOR_ARMS.search(dataset.robot_type or "") and all(dimension.role == "joint" for dimension in dimensions):
        widths = Counter(dimension.feature for dimension in dimensions)
        for dimension in dimensions:
            if widths[dimension.feature] in (6, 12) and dimension.index % 6 == 5:
                dimension.role = "gripper"


def select(selector: Selector, dimensions: Sequence[Dimension], where: str) -> list[Dimension]:
    chosen: dict[int, Dimension] = {}
    for item in _listed(selector):
        if span := re.fullmatch(r"(.*?)\[?(\d+):(\d+)\]?", item):
            matches = [d for d in dimensions if int(span[2]) <= d.index < int(span[3]) and span[1] in ("", d.feature)]
        else:
            matches = [d for d in dimensions if item in (d.name, f"{d.feature}[{d.name}]") or fnmatchcase(d.name, item)]
        if not matches:
            raise UnfitError(f"{where}: {unknown_name('dimension', item, {d.name for d in dimensions})}")
        chosen |= {dimension.id: dimension for dimension in matches}
    return list(chosen.values())


def _apply(
    stated: SliceSettings, dataset: Dataset, dimensions: Sequence[Dimension], states: Sequence[Dimension]
) -> None:
    features = {dimension.feature for dimension in dimensions}
    if stated.feature not in (None, *features):
        raise UnfitError(f"signals.slices: {unknown_name('state or action feature', stated.feature or '', features)}")
    if stated.mask and stated.mask not in (keys := [feature.key for feature in dataset.features]):
        raise UnfitError(f"signals.slices: {unknown_name('mask feature', stated.mask, keys)}")
    chosen = select(stated.dimensions, [d for d in dimensions if stated.feature in (None, d.feature)], "signals.slices")
    actions = [dimension for dimension in chosen if dimension.side == "action"]
    for field in ("role", "is_angle", "unit", "mask", "kind", "source_column"):
        if (value := getattr(stated, field)) is not None:
            # A slice that names no feature gives its kind to the actions alone.
            is_for_actions = field == "source_column" or (field == "kind" and stated.feature is None)
            for dimension in actions if is_for_actions else chosen:
                setattr(dimension, field, value)
    if stated.drives is not None:
        driven = select(stated.drives, states, "signals.slices.drives")
        if driven and len(driven) != len(actions):
            raise UnfitError(
                f"signals.slices: {len(actions)} action dimensions cannot drive {len(driven)} of the state."
            )
        for place, action in enumerate(actions):
            action.drives = driven[place].id if driven else None


def named_camera(name: str, dataset: Dataset, where: str) -> str:
    cameras = [camera.key for camera in dataset.cameras]
    matches = [key for key in cameras if f".{key}".endswith(f".{name}")]
    if len(matches) != 1:
        raise UnfitError(f"{where}: {unknown_name('camera', name, cameras)}")
    return matches[0]


def _stated_arms(arms: Mapping[str, ArmSettings], dataset: Dataset, dimensions: Sequence[Dimension]) -> list[Arm]:
    cameras = [camera.key for camera in dataset.cameras]
    found = []
    for name, stated in arms.items():
        if stated.joints is None:
            raise UnfitError(f"arms.{name}: give its joints, as for the other arms.")
        for joint in select(stated.joints, dimensions, f"arms.{name}.joints"):
            joint.arm, joint.role = name, "pose" if joint.role == "pose" else "joint"
        found.append(Arm(name, naming.wrist_camera(name, len(arms) == 1, cameras)))
    return found


def _equip(
    name: str, stated: ArmSettings, arms: Sequence[Arm], dataset: Dataset, dimensions: Sequence[Dimension]
) -> None:
    """Gives an arm its stated gripper and camera."""
    if name not in (by_name := {arm.name: arm for arm in arms}):
        raise UnfitError(f"arms.{name}: {unknown_name('arm', name, by_name)} A new arm needs `joints`.")
    for gripper in select(stated.gripper or [], dimensions, f"arms.{name}.gripper"):
        gripper.arm, gripper.role = name, "hand" if gripper.role == "hand" else "gripper"
    if stated.camera:
        by_name[name].camera = named_camera(stated.camera, dataset, f"arms.{name}.camera")


def _named_arms(dataset: Dataset, dimensions: Sequence[Dimension]) -> list[Arm]:
    movers = [dimension for dimension in dimensions if dimension.role == "joint"]
    if len(movers) < 3:
        movers = [dimension for dimension in dimensions if dimension.role in ("joint", "pose")]
    members = [*movers, *(dimension for dimension in dimensions if dimension.role in ("gripper", "hand"))]
    names = list(dict.fromkeys(arm for d in movers if (arm := naming.arm_of(d.feature, d.name))))
    for dimension in members:
        arm = naming.arm_of(dimension.feature, dimension.name)
        dimension.arm = (arm if arm in names else None) if names else WHOLE_ROBOT
    if not movers:
        return []
    # More joints than one arm has are several arms, and no camera rides on them all.
    is_one_arm = len(names) < 2 and len(movers) <= 8
    cameras = [camera.key for camera in dataset.cameras if not camera.is_depth]
    return [Arm(name, naming.wrist_camera(name, is_one_arm, cameras)) for name in names or [WHOLE_ROBOT]]
